// SPDX-License-Identifier: GPL-2.0-only
/* Sends the interpreter's system calls to the stub, which serves its files. */
#include <string.h>

#include "protect.h"

#define SVC_0		0xd4000001
#define PUSH_X16_X30	0xa9bf7bf0	/* stp x16, x30, [sp, #-16]! */
#define LOAD_X16	0x58000010	/* ldr x16, <label> */
#define CALL_X16	0xd63f0200	/* blr x16 */
#define POP_X16_X30	0xa8c17bf0	/* ldp x16, x30, [sp], #16 */
#define BRANCH		0x14000000	/* b <label> */

#define LOAD_BITS	19
#define LOAD_SHIFT	5
#define BRANCH_BITS	26

/* The signed distance in instructions, as a field of so many bits */
static u32 distance(u64 from, u64 to, int bits)
{
	long long words = (long long)(to - from) / (int)sizeof(u32);

	if (llabs(words) >= 1LL << (bits - 1))
		die("the interpreter is too large");
	return words & ((1U << bits) - 1);
}

/* Returns the instruction that replaces the one at @site. */
static u32 add_trampoline(struct trampolines *trampolines, u64 site)
{
	u64 start = trampolines->hook + PAGE + trampolines->code.size;
	u32 to_hook = distance(start + sizeof(u32), trampolines->hook, LOAD_BITS);
	const u32 code[] = {
		PUSH_X16_X30,
		LOAD_X16 | to_hook << LOAD_SHIFT,
		CALL_X16,
		POP_X16_X30,
		BRANCH | distance(start + 4 * sizeof(u32), site + sizeof(u32), BRANCH_BITS),
	};

	append(&trampolines->code, code, sizeof(code));
	return BRANCH | distance(site, start, BRANCH_BITS);
}

static void divert_segment(struct trampolines *trampolines, struct elf_file *elf,
			   const Elf64_Phdr *segment)
{
	u64 at = -segment->p_vaddr % sizeof(u32);

	for (; at + sizeof(u32) <= segment->p_filesz; at += sizeof(u32)) {
		u64 offset = segment->p_offset + at;
		u32 word;

		memcpy(&word, elf->bytes + offset, sizeof(word));
		if (word != SVC_0 || !elf_is_code(elf, offset))
			continue;
		word = add_trampoline(trampolines, segment->p_vaddr + at);
		memcpy(elf->bytes + offset, &word, sizeof(word));
	}
}

struct trampolines divert_system_calls(struct member *interpreter)
{
	struct elf_file *elf = &interpreter->elf;
	struct trampolines trampolines = {};

	for_each_segment(segment, elf)
		if (elf_is_loaded(segment))
			trampolines.hook = page_up(segment->p_vaddr + segment->p_memsz);
	for_each_segment(segment, elf)
		if (elf_is_loaded(segment) && segment->p_flags & PF_X)
			divert_segment(&trampolines, elf, segment);
	if (!trampolines.code.size)
		die("%s makes no system call, so it is not an interpreter", interpreter->path);
	pad(&trampolines.code, PAGE);
	return trampolines;
}
