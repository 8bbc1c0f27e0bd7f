// SPDX-License-Identifier: GPL-2.0-only
/* Verify a log: each record by its tag, and their order by numbers and chain. */
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define MAX_REPORTS	20
#define BOOT_SIZE	sizeof(((struct hilps_record *)0)->boot)

struct verifier {
	const struct options *options;
	const char *path;	/* NULL for the running kernel's log */
	u64 line;
	u64 records, boots, lost, faults;
	u8 (*seen)[BOOT_SIZE];	/* the ID of each boot */

	/* Where the chain stands. */
	struct hilps_record last;
	u64 expected;
	u64 unreadable;		/* lines since @last, which may each have been a record */
	bool closed;
};

static __printf(3, 4) void report(struct verifier *v, bool is_fault, const char *format, ...)
{
	char cause[256];
	va_list args;

	if (is_fault && ++v->faults > MAX_REPORTS)
		return;
	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	complain("%s: line %llu: %s", v->path ? input_name(v->path) : "the log", v->line, cause);
}

#define fault(v, ...)	report(v, true, __VA_ARGS__)

static void report_gap(struct verifier *v, bool is_fault, u64 first, u64 next)
{
	if (first + 1 == next)
		report(v, is_fault, "gap: record %llu is missing, or out of order", first);
	else
		report(v, is_fault, "gap: records %llu to %llu are missing, or out of order", first,
		       next - 1);
}

static void end_boot(struct verifier *v)
{
	if (v->boots && !v->closed)
		report(v, !v->options->partial,
		       "cut short: no closing mark, so records from %llu on may be missing",
		       v->expected);
}

static void begin_boot(struct verifier *v, const struct hilps_record *record)
{
	end_boot(v);
	for (u64 i = 0; i < v->boots; i++)
		if (!memcmp(v->seen[i], record->boot, BOOT_SIZE))
			fault(v, "out of order, or repeated: this goes back to an earlier boot");

	v->seen = realloc(v->seen, (v->boots + 1) * BOOT_SIZE);
	if (!v->seen)
		die("%s", strerror(errno));
	memcpy(v->seen[v->boots++], record->boot, BOOT_SIZE);
	if (record->sequence > v->unreadable)
		report_gap(v, !v->options->partial, 0, record->sequence);
}

static void follow_chain(struct verifier *v, const struct hilps_record *record)
{
	const struct hilps_act *act = &record->entry.act;
	bool is_mark = act->kind == HILPS_KIND_MARK;
	const u8 *tag = v->last.entry.act.kind == HILPS_KIND_MARK ? v->last.previous : v->last.tag;

	if (!v->boots || memcmp(record->boot, v->last.boot, sizeof(record->boot))) {
		begin_boot(v, record);
	} else if (record->sequence < v->expected) {
		fault(v, "out of order, or repeated: record %llu comes after %llu",
		      record->sequence, v->expected - 1);
		return;
	} else if (record->sequence > v->expected + v->unreadable) {
		report_gap(v, true, v->expected, record->sequence);
	} else if (record->sequence == v->expected &&
		   memcmp(record->previous, tag, HILPS_TAG_SIZE)) {
		fault(v, "record %llu does not follow from the one before", record->sequence);
	}

	v->last = *record;
	v->expected = record->sequence + !is_mark;
	v->unreadable = 0;
	v->closed = is_mark && !act->args[2];
	v->records += !is_mark;
	if (act->kind == HILPS_KIND_LOST)
		v->lost += act->args[0];
}

static bool is_genuine(struct verifier *v, const struct hilps_record *record)
{
	if (v->options->key ? key_accepts(record) : device_accepts(record))
		return true;
	fault(v, "edited, or made under another key: the tag is wrong");
	v->unreadable++;
	return false;
}

static void verify_line(struct verifier *v, char *text)
{
	struct hilps_record record;
	char *end = text + strlen(text);
	unsigned int version;

	text += strspn(text, "\xef\xbb\xbf \t");
	while (end > text && isspace((u8)end[-1]))
		*--end = '\0';
	if (!*text)
		return;

	if (!v->boots && !v->faults && isdigit((u8)*text))
		die("%s is not JSON; save a log with 'hilpsctl log --json'", input_name(v->path));
	if (sscanf(text, "{\"version\":%u,", &version) == 1 && version != HILPS_LOG_VERSION) {
		fault(v, "a record of version %u, and this release knows only %d", version,
		      HILPS_LOG_VERSION);
		v->unreadable++;
	} else if (!record_from_json(text, &record)) {
		fault(v, "edited, or not a record as 'hilpsctl log --json' prints one");
		v->unreadable++;
	} else if (is_genuine(v, &record)) {
		if (strcmp(text, record_text(&record, true)))
			fault(v, "edited: record %llu does not say what was sealed",
			      record.sequence);
		follow_chain(v, &record);
	}
}

static void verify_file(struct verifier *v, const char *path)
{
	FILE *file = open_input(path);
	size_t capacity = 0;
	char *text = NULL;
	ssize_t size;

	v->path = path;
	for (v->line = 0; (size = getline(&text, &capacity, file)) >= 0;) {
		v->line++;
		if (memchr(text, '\0', size))
			die("%s: line %llu has a NUL byte; a log is ASCII", input_name(path),
			    v->line);
		verify_line(v, text);
	}
	if (!feof(file))
		die("%s: %s", input_name(path), strerror(errno));
	free(text);
	fclose(file);
}

static void verify_record(const struct hilps_record *record, void *context)
{
	struct verifier *v = context;

	v->line++;
	if (is_genuine(v, record))
		follow_chain(v, record);
}

int command_verify(const struct options *options)
{
	struct verifier v = { .options = options };
	u64 from = 0;

	if (options->key)
		load_key(options->key);
	else if (*options->words && !device_is_there())
		die("name the device key with --key FILE, or run this as root on the device");

	if (!*options->words) {
		struct hilps_record mark = read_pass(&from, options->challenge, verify_record, &v);

		verify_record(&mark, &v);
	}
	for (char **path = options->words; *path; path++)
		verify_file(&v, *path);

	end_boot(&v);
	if (!v.boots && !v.faults)
		fault(&v, "there is no record");
	if (options->challenged && !(v.closed && v.last.entry.act.args[0] == options->challenge))
		fault(&v, "stale: it does not end in a mark with this challenge");
	if (v.faults)
		die("NOT intact: %llu fault%s", v.faults, v.faults == 1 ? "" : "s");

	printf("intact: %llu records from %llu boot%s, %llu lost to overflow\n", v.records, v.boots,
	       v.boots == 1 ? "" : "s", v.lost);
	return EXIT_SUCCESS;
}
