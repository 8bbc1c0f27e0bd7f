// SPDX-License-Identifier: GPL-2.0-only
/*
 * A record as one line, of text or JSON. The JSON carries the record itself too.
 * Verification prints that again and compares, so no field can be edited, and
 * what this prints for an existing kind of record can never change.
 */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define NSEC_PER_SEC	1000000000
#define SEALED		",\"sealed\":\""
#define NAME(names, i)	((i) < ARRAY_SIZE(names) ? (names)[i] : "unknown")

static char line[8192], *end;
static bool json;

static __printf(1, 2) void put(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	end += vsprintf(end, format, args);
	va_end(args);
}

static void put_hex(const void *bytes, size_t size)
{
	for (const u8 *byte = bytes; size--; byte++) {
		*end++ = "0123456789abcdef"[*byte >> 4];
		*end++ = "0123456789abcdef"[*byte & 15];
	}
	*end = '\0';
}

static void field(const char *name)
{
	put(json ? ",\"%s\":" : " %s=", name);
}

static void number(const char *name, u64 value)
{
	field(name);
	put("%llu", value);
}

/* Of our own words, which need no quotes on a terminal. */
static void word(const char *name, const char *value)
{
	field(name);
	put(json ? "\"%s\"" : "%s", value);
}

/* As a string, since many readers of JSON keep only 53 bits of a number. */
static void wide(const char *name, u64 value)
{
	field(name);
	put(json ? "\"0x%llx\"" : "0x%llx", value);
}

/* Of bytes that anyone could choose. They stay escaped when the JSON is decoded. */
static void string(const char *name, const void *bytes, size_t size)
{
	field(name);
	put("\"");
	for (const char *c = plain(bytes, size); *c; c++)
		put("%s%c", json && *c == '\\' ? "\\" : "", *c);
	put("\"");
}

static void data(const struct hilps_record *record)
{
	field("data");
	put("\"");
	put_hex(record->data, record->entry.size);
	put("\"");
}

static void arguments(const struct hilps_act *act)
{
	field("args");
	for (size_t i = 0; i < ARRAY_SIZE(act->args); i++)
		put(json ? "%s\"0x%llx\"" : "%s0x%llx", i ? "," : json ? "[" : "", act->args[i]);
	put("%s", json ? "]" : "");
}

static void describe_syscall(const struct hilps_act *act)
{
	word("call", syscall_name(act->number));
	number("number", act->number);
	if (act->way == HILPS_WAY_URING) {
		number("opcode", act->detail);
		field("fd");
		put("%d", (int)act->args[0]);
		return;
	}
	if (act->way == HILPS_WAY_COMPAT || act->detail != act->number)
		number("own_number", act->detail);
	if (act->number == HILPS_SYSCALL_IOCTL)
		wide("request", (u32)act->args[1]);
	arguments(act);
}

static void describe_write(const struct hilps_record *record)
{
	u32 value;

	string("guard", record->entry.act.args, HILPS_GUARD_NAME_SIZE);
	memcpy(&value, record->data, sizeof(value));
	if (record->entry.act.detail == HILPS_GUARD_STRING)
		string("value", record->data, record->entry.size);
	else if (record->entry.act.detail == HILPS_GUARD_RISING)
		wide("value", value);
	else
		data(record);
}

const char *key_state_name(unsigned int state)
{
	static const char *const names[] = { "absent", "device", "wiped", "unknown-format" };

	return NAME(names, state);
}

static void describe_domain(const struct hilps_act *act)
{
	static const char *const modes[] = { "enforce", "audit", "off" };

	word("mode", NAME(modes, act->detail));
	word("key", key_state_name(act->number));
	if (act->kind == HILPS_KIND_MARK) {
		wide("challenge", act->args[0]);
		number("lost", act->args[1]);
		number("waiting", act->args[2]);
	}
}

static void describe(const struct hilps_record *record)
{
	const struct hilps_act *act = &record->entry.act;

	switch (act->kind) {
	case HILPS_KIND_SYSCALL:
		return describe_syscall(act);
	case HILPS_KIND_CONNECT:
		word("address", address_text(act->detail, act->args));
		return number("port", act->number);
	case HILPS_KIND_WRITE:
		return describe_write(record);
	case HILPS_KIND_POLICY:
		word("change", act->number == HILPS_MONITOR_LOCK ? "lock" : "load");
		number("rules", act->detail);
		return word("digest", digest_text(act->args));
	case HILPS_KIND_START:
	case HILPS_KIND_MARK:
		return describe_domain(act);
	case HILPS_KIND_REFUSAL:
		string("broken_rule", record->data, record->entry.size);
		wide("address", act->args[0]);
		return wide("value", act->args[1]);
	case HILPS_KIND_LOST:
		word("ring", act->number ? "alerts" : "cpu");
		return number("count", act->args[0]);
	default:
		number("number", act->number);
		number("detail", act->detail);
		arguments(act);
		return data(record);
	}
}

static void describe_process(const struct hilps_record *record)
{
	static const char *const ways[] = { "direct", "32-bit", "io_uring", "send" };
	const struct hilps_act *act = &record->entry.act;

	if (act->way)
		word("way", NAME(ways, act->way));
	number("pid", act->by.pid);
	number("uid", act->by.uid);
	string("comm", act->by.comm, sizeof(act->by.comm));
	string("app", record->app, sizeof(record->app));
	if (HILPS_VERDICT_REASON(record->entry.verdict))
		number("rule", HILPS_VERDICT_REASON(record->entry.verdict));
}

const char *record_text(const struct hilps_record *record, bool as_json)
{
	static const char *const verdicts[] = { "info", "allowed", "denied", "audited" };
	static const char *const kinds[] = { "syscall", "connect", "write", "policy", "note",
					     "start", "refusal", "lost", "mark" };
	const struct hilps_entry *entry = &record->entry;
	const char *verdict = NAME(verdicts, HILPS_VERDICT_ACTION(entry->verdict));
	u64 seconds = entry->time / NSEC_PER_SEC, rest = entry->time % NSEC_PER_SEC;

	end = line;
	json = as_json;
	if (json) {
		put("{\"version\":%d,\"boot\":\"", HILPS_LOG_VERSION);
		put_hex(record->boot, sizeof(record->boot));
		put("\",\"sequence\":%llu,\"time\":%llu.%09llu", record->sequence, seconds, rest);
		number("cpu", entry->cpu);
		word("verdict", verdict);
		word("event", NAME(kinds, entry->act.kind));
	} else {
		put("%-5llu %4llu.%06llu cpu%-2u %-7s %s", record->sequence, seconds, rest / 1000,
		    entry->cpu, verdict, NAME(kinds, entry->act.kind));
	}

	describe(record);
	if (entry->act.kind <= HILPS_KIND_NOTE)
		describe_process(record);
	if (json) {
		put(SEALED);
		put_hex(record, hilps_record_size(record));
		put("\"}");
	}
	return line;
}

bool record_from_json(const char *text, struct hilps_record *record)
{
	const char *hex = strstr(text, SEALED);
	size_t digits;

	if (!hex)
		return false;
	hex += strlen(SEALED);
	digits = strspn(hex, "0123456789abcdef");
	if (digits > 2 * sizeof(*record))
		return false;

	memset(record, 0, sizeof(*record));
	for (size_t i = 0; i + 1 < digits; i += 2)
		((u8 *)record)[i / 2] = strtoul((char[]){ hex[i], hex[i + 1], 0 }, NULL, 16);
	return digits == 2 * hilps_record_size(record);
}
