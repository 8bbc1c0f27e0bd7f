// SPDX-License-Identifier: GPL-2.0-only
/*
 * Builds the program's first stack. The kernel chooses the strings and their counts,
 * and can change the area at any time, so only a private copy is ever parsed.
 */
#include <asm/hwcap.h>
#include <linux/auxvec.h>
#include <linux/elf.h>

#include "stub.h"

/* For the strings and their pointers: what Linux allows with a stack of 8 MiB */
#define MAX_ARGUMENTS_SIZE	(2 << 20)
#define MAX_AUXILIARY		20
#define CLOCK_TICKS		100

/* Features that bring no state for the service to hide, and need no help from the kernel */
#define ALLOWED_HWCAPS								\
	(HWCAP_FP | HWCAP_ASIMD | HWCAP_EVTSTRM | HWCAP_AES | HWCAP_PMULL |	\
	 HWCAP_SHA1 | HWCAP_SHA2 | HWCAP_CRC32 | HWCAP_ATOMICS | HWCAP_FPHP |	\
	 HWCAP_ASIMDHP | HWCAP_ASIMDRDM | HWCAP_JSCVT | HWCAP_FCMA |		\
	 HWCAP_LRCPC | HWCAP_SHA3 | HWCAP_SM3 | HWCAP_SM4 | HWCAP_ASIMDDP |	\
	 HWCAP_SHA512 | HWCAP_ASIMDFHM | HWCAP_USCAT | HWCAP_ILRCPC |		\
	 HWCAP_FLAGM | HWCAP_SB)

struct strings {
	char *next;
	char *end;
};

static __noreturn void refuse_strings(void)
{
	fail("the kernel gave malformed arguments", 0);
}

/* How many bytes to copy. The result is in bounds, and otherwise only a hint. */
static u64 measure(const struct hilps_start_registers *registers, u64 count)
{
	const volatile char *area = (const char *)registers->area;
	u64 size = 0;

	if (!registers->argc || registers->strings > registers->area_size)
		refuse_strings();
	for (u64 left = count; left; size++) {
		if (size + count * sizeof(u64) >= MAX_ARGUMENTS_SIZE)
			fail("its arguments and environment are too long", 0);
		if (size == registers->area_size - registers->strings)
			refuse_strings();
		left -= !area[registers->strings + size];
	}
	return size;
}

/* From the top down, so that no size can step over the end of the stack. */
static void probe(volatile char *start, u64 size)
{
	for (; size > PAGE; size -= PAGE)
		start[size - 1] = 0;
	start[size - 1] = 0;
	start[0] = 0;
}

static char *next_string(struct strings *strings)
{
	char *string = strings->next;

	do {
		if (strings->next == strings->end)
			refuse_strings();
	} while (*strings->next++);
	return string;
}

static bool starts_with(const char *string, const char *prefix)
{
	while (*prefix)
		if (*string++ != *prefix++)
			return false;
	return true;
}

static bool steers_the_loader(const char *variable)
{
	return starts_with(variable, "LD_") || starts_with(variable, "GLIBC_TUNABLES=");
}

static u64 *add_strings(u64 *word, struct strings *strings, u32 count, bool are_variables)
{
	while (count--) {
		char *string = next_string(strings);

		if (!are_variables || !steers_the_loader(string))
			*word++ = (u64)string;
	}
	*word++ = 0;
	return word;
}

static u32 identity(u64 number)
{
	return call_kernel(0, 0, 0, 0, 0, 0, number);
}

/* There is no AT_SYSINFO_EHDR, since the vDSO is the kernel's code. */
static void add_auxiliary(u64 *word, const struct hilps_start_registers *registers,
			  const struct layout *layout, const char *file_name)
{
	const u64 pairs[MAX_AUXILIARY][2] = {
		{ AT_HWCAP,	registers->hwcap & ALLOWED_HWCAPS },
		{ AT_HWCAP2,	0 },
		{ AT_PAGESZ,	PAGE },
		{ AT_CLKTCK,	CLOCK_TICKS },
		{ AT_PHDR,	layout->headers },
		{ AT_PHENT,	sizeof(Elf64_Phdr) },
		{ AT_PHNUM,	table.header_count },
		{ AT_BASE,	layout->interpreter },
		{ AT_FLAGS,	0 },
		{ AT_ENTRY,	layout->entry },
		{ AT_UID,	identity(__NR_getuid) },
		{ AT_EUID,	identity(__NR_geteuid) },
		{ AT_GID,	identity(__NR_getgid) },
		{ AT_EGID,	identity(__NR_getegid) },
		{ AT_SECURE,	!!registers->secure },
		{ AT_RANDOM,	(u64)registers->random },
		{ AT_EXECFN,	(u64)file_name },
		{ AT_PLATFORM,	(u64)"aarch64" },
		{ AT_NULL,	0 },
	};

	memcpy(word, pairs, sizeof(pairs));
}

/* The stub's own frames stay above the new stack, and with them the random words. */
void run(const struct hilps_start_registers *registers, const struct layout *layout)
{
	u64 count = (u64)registers->argc + registers->envc + 1;
	u64 size = measure(registers, count);
	u64 vector_size = (count + 2 + 2 * MAX_AUXILIARY) * sizeof(u64);
	u64 *stack = __builtin_alloca(vector_size + size), *word = stack;
	struct strings strings = { .next = (char *)stack + vector_size };

	probe((char *)stack, vector_size + size);
	memcpy(strings.next, (char *)registers->area + registers->strings, size);
	/* The compiler must not go back to the area for what it has copied. */
	asm volatile("" : : "r" (stack) : "memory");
	strings.end = strings.next + size;

	*word++ = registers->argc;
	word = add_strings(word, &strings, registers->argc, false);
	word = add_strings(word, &strings, registers->envc, true);
	add_auxiliary(word, registers, layout, next_string(&strings));
	enter(stack, layout->first_instruction);
}
