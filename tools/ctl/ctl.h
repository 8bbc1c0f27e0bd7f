/* SPDX-License-Identifier: GPL-2.0-only */
/* What hilpsctl's files share. */
#ifndef CTL_H
#define CTL_H

#include <hilps/apps.h>
#include <hilps/device.h>
#include <hilps/key.h>
#include <stdio.h>

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))
#define __noreturn	__attribute__((__noreturn__))
#define __printf(a, b)	__attribute__((__format__(__printf__, a, b)))

#define EXIT_USAGE	2

struct options {
	bool follow;
	bool json;
	bool partial;
	bool challenged;
	u64 challenge;
	u64 from;
	const char *key;
	char **words;		/* what follows the command, up to a NULL */
};

struct policy {
	unsigned int count;
	struct hilps_policy_rule rules[HILPS_MAX_RULES];
	unsigned int lines[HILPS_MAX_RULES];
};

/* The commands. Each returns an exit status. */
int command_status(const struct options *options);
int command_stats(const struct options *options);
int command_tell(const struct options *options);
int command_keygen(const struct options *options);
int command_log(const struct options *options);
int command_verify(const struct options *options);
int command_check(const struct options *options);
int command_load(const struct options *options);
int command_show(const struct options *options);
int command_lock(const struct options *options);

/* text.c */
__printf(1, 2) void complain(const char *format, ...);
#define die(...)	(complain(__VA_ARGS__), exit(EXIT_FAILURE))
const char *plain(const void *bytes, size_t size);
const char *plain_string(const char *string);
const char *digest_text(const void *digest);
bool parse_number(const char *word, u64 max, u64 *value);
FILE *open_input(const char *path);
const char *input_name(const char *path);

/* device.c */
bool device_is_there(void);
int device(void);
int tell(const char *app, u32 op, struct hilps_message *message);
bool get_guard(unsigned int index, char name[HILPS_GUARD_NAME_SIZE + 1]);
struct hilps_record begin_pass(u64 challenge);
typedef void visitor(const struct hilps_record *record, void *context);
struct hilps_record read_pass(u64 *from, u64 challenge, visitor *visit, void *context);
bool device_accepts(const struct hilps_record *record);

/* key.c */
void load_key(const char *path);
bool key_accepts(const struct hilps_record *record);

/* names.c */
const char *syscall_name(unsigned int number);
const char *ioctl_name(u32 request);
bool find_syscall(const char *name, u32 *number);
const char *similar_syscall(const char *name);
bool find_ioctl(const char *name, u32 *request);
const char *address_text(u32 family, const void *address);

/* parse.c and rule.c */
void parse_policy(const char *path, struct policy *policy);
extern const char *const action_names[HILPS_ACTION_DENY + 1];
extern const char *const subject_names[HILPS_NR_SUBJECTS];
const char *rule_text(const struct hilps_policy_rule *rule);
bool rule_covers(const struct hilps_policy_rule *wide, const struct hilps_policy_rule *narrow);

/* record.c */
const char *key_state_name(unsigned int state);
const char *record_text(const struct hilps_record *record, bool json);
bool record_from_json(const char *line, struct hilps_record *record);

#endif /* CTL_H */
