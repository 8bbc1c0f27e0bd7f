// SPDX-License-Identifier: GPL-2.0-only
/* From a policy file to rules. The first mistake ends the program. hilpsctl.8 has the grammar. */
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define POLICY_VERSION	1
#define MAX_FILE	(1024 * 1024)
#define SEPARATORS	" \t\f\v,"
#define MAPPED_BITS	96

struct parser {
	const char *path;
	unsigned int line;
	char *rest;		/* of the line */
	struct policy *policy;
	struct hilps_policy_rule rule;
};

static __noreturn __printf(2, 3) void reject(const struct parser *p, const char *format, ...)
{
	char cause[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	die("%s: line %u: %s", input_name(p->path), p->line, cause);
}

static char *next_word(struct parser *p)
{
	char *word = p->rest + strspn(p->rest, SEPARATORS);

	p->rest = word + strcspn(word, SEPARATORS);
	if (*p->rest)
		*p->rest++ = '\0';
	return *word ? word : NULL;
}

static bool is_all(const char *word)
{
	return !strcmp(word, "all") || !strcmp(word, "any") || !strcmp(word, "*");
}

/* A rule that can never decide is a mistake, unless the one that hides it agrees. */
static void add(struct parser *p, u32 low, u32 high)
{
	struct policy *policy = p->policy;

	p->rule.low = low;
	p->rule.high = high;
	for (unsigned int i = 0; i < policy->count; i++) {
		if (!rule_covers(&policy->rules[i], &p->rule))
			continue;
		if (policy->rules[i].action == p->rule.action)
			break;
		reject(p, "this can never apply: '%s' on line %u matches first",
		       rule_text(&policy->rules[i]), policy->lines[i]);
	}
	if (policy->count == HILPS_MAX_RULES)
		reject(p, "more than %d rules; each name, request or port is one", HILPS_MAX_RULES);
	policy->lines[policy->count] = p->line;
	policy->rules[policy->count++] = p->rule;
}

/* LOW or LOW-HIGH, of 16 bits. */
static bool add_range(struct parser *p, const char *word)
{
	char *first = strdupa(word), *dash = strchr(first, '-');
	u64 low, high;

	if (dash)
		*dash = '\0';
	if (!parse_number(first, 0xffff, &low) ||
	    !parse_number(dash ? dash + 1 : first, 0xffff, &high))
		return false;
	if (low > high)
		reject(p, "the range %s runs backwards", word);
	add(p, low, high);
	return true;
}

static void add_syscall(struct parser *p, const char *word)
{
	const char *similar;
	u32 number;
	u64 value;

	if (is_all(word))
		return add(p, 0, HILPS_SYSCALL_OTHER);
	if (find_syscall(word, &number))
		return add(p, number, number);
	if (parse_number(word, HILPS_SYSCALL_OTHER - 1, &value))
		return add(p, value, value);
	if (isdigit(*word))
		reject(p, "'%s' is not a system call's number, from 0 to %d", plain_string(word),
		       HILPS_SYSCALL_OTHER - 1);
	similar = similar_syscall(word);
	reject(p, "arm64 has no system call '%s'%s%s%s", plain_string(word),
	       similar ? "; did you mean " : "", similar ?: "", similar ? "?" : "");
}

static void add_ioctl(struct parser *p, const char *word)
{
	u32 request;
	u64 value;

	if (is_all(word))
		return add(p, 0, 0xffff);
	if (!strcmp(word, "binder"))
		return add(p, 'b' << 8, 'b' << 8 | 0xff);
	if (find_ioctl(word, &request))
		return add(p, request, request);
	if (parse_number(word, 0xffffffff, &value))
		return add(p, value, value);
	if (!add_range(p, word))
		reject(p, "'%s' is not a known request, a number of 32 bits, or a range of 16",
		       plain_string(word));
}

static void add_write(struct parser *p, const char *word)
{
	size_t length = strlen(word);

	if (!is_all(word) && (length >= sizeof(p->rule.key) ||
			      word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_")]))
		reject(p, "'%s' is not a guard's name: up to %zu letters, digits and _",
		       plain_string(word), sizeof(p->rule.key) - 1);

	memset(p->rule.key, 0, sizeof(p->rule.key));
	p->rule.bits = is_all(word) ? 0 : 8 * sizeof(p->rule.key);
	if (p->rule.bits)
		memcpy(p->rule.key, word, length);
	add(p, 0, 0);
}

static void check_prefix(struct parser *p)
{
	const struct hilps_policy_rule *rule = &p->rule;
	bool unspecified = true;

	for (unsigned int bit = rule->family == 4 ? MAPPED_BITS : 0; bit < 128; bit++) {
		if (!(rule->key[bit / 8] & 0x80 >> bit % 8))
			continue;
		if (bit >= rule->bits)
			reject(p, "%s has bits set beyond its prefix length",
			       address_text(rule->family, rule->key));
		unspecified = false;
	}
	if (unspecified && rule->bits == 128)
		reject(p, "%s is no destination; write 'any', or add /0",
		       address_text(rule->family, rule->key));
}

/* IPv4 is kept in its mapped form, which a policy may also write. */
static void parse_address(struct parser *p, char *word)
{
	static const u8 mapped[MAPPED_BITS / 8] = { [10] = 0xff, 0xff };
	char *slash = strchr(word, '/');
	u8 *key = p->rule.key;
	u64 length, most = 128;

	if (slash)
		*slash++ = '\0';
	if (inet_pton(AF_INET, word, key + sizeof(mapped)) == 1) {
		memcpy(key, mapped, sizeof(mapped));
		most = 32;
	} else if (inet_pton(AF_INET6, word, key) != 1) {
		reject(p, "'%s' is not an IPv4 or IPv6 address; write ADDRESS[/LENGTH] [port PORT]",
		       plain_string(word));
	}
	length = most;
	if (slash && !parse_number(slash, most, &length))
		reject(p, "'%s' is not a prefix length, from 0 to %llu", plain_string(slash), most);

	p->rule.bits = 128 - most + length;
	p->rule.family = memcmp(key, mapped, sizeof(mapped)) || p->rule.bits < MAPPED_BITS ? 6 : 4;
	check_prefix(p);
}

static void add_port(struct parser *p, const char *word)
{
	if (is_all(word))
		add(p, 0, 0xffff);
	else if (!add_range(p, word))
		reject(p, "'%s' is not a port from 0 to 65535, or a range of them",
		       plain_string(word));
}

static void add_each(struct parser *p, char *word, void (*add_one)(struct parser *, const char *))
{
	for (; word; word = next_word(p))
		add_one(p, word);
}

static void parse_connect(struct parser *p, char *word)
{
	if (strcmp(word, "port")) {
		if (!is_all(word))
			parse_address(p, word);
		word = next_word(p);
	}
	if (!word)
		return add(p, 0, 0xffff);
	if (strcmp(word, "port"))
		reject(p, "expected 'port' after the address, not '%s'", plain_string(word));

	word = next_word(p);
	if (!word)
		reject(p, "'port' needs a number");
	add_each(p, word, add_port);
}

static unsigned int choose(struct parser *p, const char *word, const char *const *names,
			   unsigned int count, const char *expected)
{
	if (!word)
		reject(p, "the rule ends before %s", expected);
	for (unsigned int i = 0; i < count; i++)
		if (!strcmp(word, names[i]))
			return i;
	reject(p, "expected %s, not '%s'", expected, plain_string(word));
}

static void parse_version(struct parser *p)
{
	const char *word = next_word(p) ?: "";
	u64 version;

	if (!parse_number(word, POLICY_VERSION, &version) || !version || next_word(p))
		reject(p, "this release knows only 'version %d'", POLICY_VERSION);
}

static void parse_line(struct parser *p)
{
	static void (*const adders[])(struct parser *, const char *) = {
		[HILPS_SUBJECT_SYSCALL]	= add_syscall,
		[HILPS_SUBJECT_IOCTL]	= add_ioctl,
		[HILPS_SUBJECT_WRITE]	= add_write,
	};
	char *word = next_word(p);

	if (!word)
		return;
	if (!strcmp(word, "version"))
		return parse_version(p);

	memset(&p->rule, 0, sizeof(p->rule));
	p->rule.action = choose(p, word, action_names, ARRAY_SIZE(action_names),
				"allow, log or deny");
	p->rule.subject = choose(p, next_word(p), subject_names, ARRAY_SIZE(subject_names),
				 "syscall, ioctl, connect or write");
	word = next_word(p);
	if (!word)
		reject(p, "the rule does not say what it applies to; 'all' is everything");
	if (p->rule.subject == HILPS_SUBJECT_CONNECT)
		parse_connect(p, word);
	else
		add_each(p, word, adders[p->rule.subject]);
}

/* Only a comment can hold more than ASCII, so nothing else need survive. */
static size_t narrow_utf16(u8 *text, size_t size)
{
	bool big = text[0] == 0xfe;
	size_t count = 0;

	for (size_t i = 2; i + 1 < size; i += 2) {
		unsigned int unit = text[i + big] | text[i + !big] << 8;

		text[count++] = unit == 0xa0 ? ' ' : unit < 0x80 ? unit : '?';
	}
	return count;
}

static char *read_text(const char *path, size_t *size)
{
	static char text[MAX_FILE + 1];
	FILE *file = open_input(path);

	*size = fread(text, 1, sizeof(text), file);
	if (ferror(file))
		die("%s: %s", input_name(path), strerror(errno));
	if (*size > MAX_FILE)
		die("%s: a policy may have at most %d bytes", input_name(path), MAX_FILE);
	if (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2))
		*size = narrow_utf16((u8 *)text, *size);
	text[*size] = '\0';
	return text;
}

/* Drop the comment, fold the case, and turn byte order marks and no-break spaces into spaces. */
static void tidy(char *line)
{
	*strchrnul(line, '#') = '\0';
	for (char *c = line; *c; c++) {
		if (!strncmp(c, "\xef\xbb\xbf", 3))
			memset(c, ' ', 3);
		if (!strncmp(c, "\xc2\xa0", 2))
			memset(c, ' ', 2);
		*c = tolower((u8)*c);
	}
}

void parse_policy(const char *path, struct policy *policy)
{
	struct parser p = { .path = path, .policy = policy };
	size_t size;
	char *text = read_text(path, &size), *end = text + size;

	while (text < end) {
		char *stop = text + strcspn(text, "\r\n");

		p.line++;
		if (!*stop && stop < end)
			reject(&p, "this has a NUL byte, so it is no text file");
		p.rest = text;
		text = stop + 1 + !strncmp(stop, "\r\n", 2);
		*stop = '\0';
		tidy(p.rest);
		parse_line(&p);
	}
}
