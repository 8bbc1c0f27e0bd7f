/* SPDX-License-Identifier: GPL-2.0-only */
/* hilps-protect. It does one job and exits, so it frees little, and any failure ends it. */
#ifndef PROTECT_PROTECT_H
#define PROTECT_PROTECT_H

#include <hilps/scc.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "crypto/container.h"
#include "elf_file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "all of the formats are little-endian");

#define __noreturn	__attribute__((__noreturn__))
#define __printf(a, b)	__attribute__((__format__(printf, a, b)))
#define ARRAY_SIZE(a)	(sizeof(a) / sizeof((a)[0]))

#define EXIT_USAGE	2
#define die(...)	stop(EXIT_FAILURE, __VA_ARGS__)

struct buffer {
	u8 *bytes;
	size_t size;
	size_t capacity;
};

struct options {
	char **words;
	const char *device;
	const char *signer;
	const char *id;
	const char *stack;
	const char *sysroot;
	const char **libraries;		/* this and the next end with NULL */
	const char **folders;
	bool verbose;
};

/* A path as it looks from within @root, which is empty for the host's own. */
struct place {
	const char *root;
	const char *path;
};

/* A file that goes into the image. */
struct member {
	struct elf_file elf;
	struct place place;		/* with no link in it */
	const char *path;		/* on the host */
	const struct member *needed_by;
	u32 index;
	struct member *next;
};

struct alias {
	const char *name;
	const struct member *member;
	struct alias *next;
};

/* The members are in the order of the table's objects. */
struct bundle {
	struct member *members;
	struct alias *aliases;
};

/* Code that goes above the interpreter: a page for the hook's address, then @code. */
struct trampolines {
	u64 hook;
	struct buffer code;
};

/* text.c */
__noreturn __printf(2, 3) void stop(int status, const char *format, ...);
__printf(1, 2) char *text(const char *format, ...);
char *printable(const char *name, size_t size);
const char *base_name(const char *path);
const char *folder_name(const char *path);
void print_hex(const char *label, const u8 *bytes, size_t size);

/* buffer.c */
void *allocate(size_t size);
size_t append(struct buffer *buffer, const void *bytes, size_t size);
void pad(struct buffer *buffer, size_t alignment);

/* file.c */
struct buffer read_file(const char *path);
void replace_file(const char *path, const struct buffer *content, mode_t mode);
void create_file(const char *path, const void *bytes, size_t size, mode_t mode);

/* sysroot.c */
const char *sysroot_open(const char *path);
bool place_resolve(struct place *place);
struct place place_of_argument(const char *root, const char *path);

/* search.c */
struct member *member_read(struct place place);
struct member *search(const struct options *options, const struct member *user, const char *name);

/* bundle.c */
struct bundle bundle_gather(const struct options *options);

/* trampoline.c */
struct trampolines divert_system_calls(struct member *interpreter);

/* image.c */
struct buffer image_build(const struct bundle *bundle, struct hilps_container *header);

/* key.c */
void fill_randomly(struct key *key);
struct key read_public_key(const char *path);
struct key read_signer_seed(const char *path);
bool show_key(const char *path, const struct buffer *file);
void command_public_key(const struct options *options);
void command_signer_key(const struct options *options);

/* module.c */
struct buffer module_build(const struct options *options, struct hilps_scc_header *header);

/* seal.c */
u32 container_crc(const struct buffer *file);
void command_adapt(const struct options *options);
void command_module(const struct options *options);

/* show.c */
void command_show(const struct options *options);

#endif /* PROTECT_PROTECT_H */
