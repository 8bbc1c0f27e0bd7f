// SPDX-License-Identifier: GPL-2.0-only
/* What the adapter's ELF reader accepts can be used without another check. */
#include <stdlib.h>
#include <string.h>

#include "elf_file.h"
#include "fail.h"
#include "fuzz.h"

static void check_string(const struct elf_file *elf, const char *string)
{
	if ((u8 *)string < elf->bytes || (u8 *)string + strlen(string) >= elf->bytes + elf->size)
		fail("a string lies outside the file");
}

static void check_strings(const struct elf_file *elf)
{
	static const Elf64_Sxword tags[] = { DT_NEEDED, DT_SONAME, DT_RPATH, DT_RUNPATH, DT_NULL };

	if (elf->interpreter)
		check_string(elf, elf->interpreter);
	for (size_t t = 0; tags[t] != DT_NULL; t++)
		for (size_t i = 0; elf_string(elf, tags[t], i); i++)
			check_string(elf, elf_string(elf, tags[t], i));
}

static void check_segments(const struct elf_file *elf)
{
	unsigned __int128 end = 0;

	for_each_segment(segment, elf) {
		if (segment->p_filesz &&
		    (unsigned __int128)segment->p_offset + segment->p_filesz > elf->size)
			fail("a segment lies outside the file");
		if (!elf_is_loaded(segment))
			continue;
		if (page_down(segment->p_vaddr) < end || segment->p_filesz > segment->p_memsz)
			fail("segments overlap");
		end = (unsigned __int128)segment->p_vaddr + segment->p_memsz;
		elf_is_code(elf, segment->p_offset);
	}
	if (!end || end > 1ULL << 48)
		fail("the segments do not fit an address space");
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	u8 *bytes = memcpy(malloc(size), data, size);
	struct elf_file elf;
	bool is_good = elf_read(&elf, bytes, size);
	u64 address;

	if (is_good == !!*elf.fault)
		fail("the result and the fault disagree");
	if (is_good) {
		check_strings(&elf);
		check_segments(&elf);
		elf_is_library(&elf);
		elf_headers_address(&elf, &address);
	}
	free(bytes);
	return 0;
}
