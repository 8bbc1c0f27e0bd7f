// SPDX-License-Identifier: GPL-2.0-only
/* What an application cannot ask for, and then what a kernel cannot. */
#include "scc.h"

#define AT(field)	offsetof(struct hilps_scc_header, field)

/* Nothing has run, and it still works. */
static void check_untouched(int scc)
{
	check(ask(scc, "count_calls", 0, 0) == 1);
	close(scc);
}

static void unlisted_entry(void)
{
	int scc = register_subject(0);

	check(try(scc, "unlisted", 0, 0) == -ENOSYS);
	check(spy_on(scc, SPY_SCC_INVOKE, entry_number("unlisted"), 0, 0) == HILPS_FAILED);
	expect_refusal("scc", "resume");
	check_untouched(scc);
}

static void bad_ranges(void)
{
	char *memory = map_pages(1), *constant = map_pages(1);
	int scc = register_subject(0);

	check(!mprotect(constant, PAGE, PROT_READ));
	check(invoke(scc, &CALL("count_calls", INPUT(memory, PAGE + 1))) == -EFAULT);
	check(invoke(scc, &CALL("count_calls", INPUT(0xffff800080000000, 1))) == -EFAULT);
	check(invoke(scc, &CALL("count_calls", INPUT(-8L, 16))) == -EFAULT);
	check(invoke(scc, &CALL("count_calls", INPUT(memory, HILPS_SCC_MAX_SIZE + 1))) == -E2BIG);
	check(invoke(scc, &CALL("leak", OUTPUT(constant, 16))) == -EFAULT);
	check(invoke(scc, &CALL("meet", WORDS(0, 0), SHARED(constant, PAGE))) == -EFAULT);
	check(invoke(scc, &CALL("meet", WORDS(0, 0), SHARED(memory, 2 * PAGE))) == -EFAULT);
	check(invoke(scc, &CALL("meet", WORDS(0, 0), SHARED(memory + 8, PAGE))) == -EINVAL);
	check(invoke(scc, &CALL("meet", WORDS(0, 0), SHARED(memory, 8))) == -EINVAL);
	check(!*memory);

	check(spy_on(scc, SPY_SCC_INVOKE, entry_number("count_calls"), 0, HILPS_SCC_MAX_SIZE + 1) ==
	      HILPS_FAILED);
	expect_refusal("scc", "grant");
	check_untouched(scc);
}

static void wrong_ways(void)
{
	char *memory = map_pages(1);
	int scc = register_subject(0);

	check(invoke(scc, &CALL("count_calls", SHARED(memory, PAGE))) == -EINVAL);
	check(invoke(scc, &CALL("count_calls", WORDS(0, 0), OUTPUT(memory, 8))) == -EINVAL);
	check(invoke(scc, &CALL("reverse", WORDS(0, 0))) == -EINVAL);
	check_untouched(scc);
}

static void window(void)
{
	int scc = register_subject(0), other = register_subject(0);
	u64 record = spy_on(other, SPY_SCC_HANDLE, 0, 0, 0);

	/* This leaves the tables for that address in place. The spy has no frames to give. */
	check(!invoke(scc, &CALL("meet", WORDS(0, 1), SHARED(map_pages(1), PAGE))));
	check(spy_on(scc, SPY_SCC_MAP, HILPS_SCC_SHARE(1), record, 0) == HILPS_FAILED);
	expect_refusal("scc", "hidden");
	check(spy_on(scc, SPY_SCC_MAP, HILPS_SCC_COPY(0), HILPS_NO_FRAME, 0) == HILPS_FAILED);
	expect_refusal("scc", "grant");
	check_untouched(scc);
	check_untouched(other);
}

/* So that no entry point starts while another is half way. */
static void reentry(void)
{
	struct hilps_scc_invocation call = CALL("ask", WORDS(1, 0));
	int scc = register_subject(0);

	check(invoke(scc, &call) == HILPS_SCC_CALLS_HANDLER);
	check(spy_on(scc, SPY_SCC_INVOKE, entry_number("count_calls"), 0, 0) == HILPS_FAILED);
	expect_refusal("scc", "resume");
	check(!ioctl(scc, HILPS_IOC_RESUME, &call));
	check_untouched(scc);
}

/* A negative offset counts from the end. */
static int register_changed(off_t at, u8 bits)
{
	int file, result;
	u8 byte = 0;

	check(!shell("cp " SUBJECT " changed"));
	file = open("changed", O_RDWR);
	at = lseek(file, at, at < 0 ? SEEK_END : SEEK_SET);
	check(pread(file, &byte, 1, at) == 1);
	byte ^= bits;
	check(pwrite(file, &byte, 1, at) == 1 && !close(file));
	result = register_file("changed", 0, 0);
	return result < 0 ? result : close(result);
}

static void changed_header(void)
{
	static const off_t places[] = {
		AT(container.entry), AT(container.signer), AT(container.signature), AT(manifest.id),
		AT(manifest.nr_entries), AT(manifest.entries[0].ways),
		AT(manifest.entries[0].address), AT(tag),
	};

	check(!register_changed(0, 0));
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		check(register_changed(places[i], 4) == -EKEYREJECTED);
		expect_refusal("scc", "program");
	}
	check(register_changed(AT(container.magic), 1) == -ENOEXEC);
	check(register_changed(AT(container.version), 2) == -EOPNOTSUPP);
	check(register_changed(PAGE - 1, 1) == -EBADMSG);
}

static void changed_image(void)
{
	check(register_changed(PAGE, 1) == -EBADMSG);
	expect_refusal("scc", "page");
	check(register_changed(-1, 1) == -EBADMSG);
	expect_refusal("scc", "page");
	check(!truncate("changed", 2 * PAGE) && register_file("changed", 0, 0) == -EBADMSG);
}

static void other_device(void)
{
	check(!shell("hilpsctl keygen key >/dev/null && hilps-protect public-key key other.pub"));
	check(!shell("hilps-protect module -d other.pub -s signer -i first subject changed"));
	check(register_file("changed", 0, 0) == -ENOKEY);
	expect_refusal("scc", "program");
}

const struct scc_case refusal_cases[] = {
	{ "refuse.unlisted_entry",	unlisted_entry },
	{ "refuse.bad_ranges",		bad_ranges },
	{ "refuse.wrong_ways",		wrong_ways },
	{ "refuse.window",		window },
	{ "refuse.reentry",		reentry },
	{ "refuse.changed_header",	changed_header },
	{ "refuse.changed_image",	changed_image },
	{ "refuse.other_device",	other_device },
	{}
};
