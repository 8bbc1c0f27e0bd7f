// SPDX-License-Identifier: GPL-2.0-only
/* Take the input for a list of words, and then for a file given to hilps-scan. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <hilps/scan.h>

#include "../words.h"
#include "fail.h"
#include "fuzz.h"
#include "verdict.h"

struct tally {
	unsigned long dangerous;
	unsigned long doubtful;		/* all that is not known to be harmless */
};

static void check_words(const u8 *data, size_t size, struct tally *tally)
{
	for (u32 word; size >= sizeof(word); data += sizeof(word), size -= sizeof(word)) {
		memcpy(&word, data, sizeof(word));
		if (hilps_insn_allowed(word) ? word_is_dangerous(word) : word_is_harmless(word))
			fail("the scan is wrong about %08x", word);
		tally->dangerous += word_is_dangerous(word);
		tally->doubtful += !word_is_harmless(word);
	}
}

/* The module loader goes by a section's flags. */
static void check_module(const struct elf_file *elf, unsigned long found)
{
	const u64 flags = SHF_ALLOC | SHF_EXECINSTR;
	struct tally tally = { 0 };

	for (unsigned int i = 0; i < elf->header.e_shnum; i++) {
		Elf64_Shdr section = elf_section(elf, i);

		if ((section.sh_flags & flags) == flags && section.sh_type != SHT_NOBITS)
			check_words(elf->data + section.sh_offset, section.sh_size, &tally);
	}
	if (found < tally.dangerous || found > tally.doubtful)
		fail("%lu hits, and not %lu to %lu", found, tally.dangerous, tally.doubtful);
}

static void check_report(const char *text, size_t size, unsigned long found)
{
	unsigned long lines = 0;

	for (size_t i = 0; i < size; i++) {
		if (text[i] == '\n')
			lines++;
		else if (!isprint((unsigned char)text[i]))
			fail("the report holds the byte %#x", (u8)text[i]);
	}
	if (lines != found)
		fail("%lu lines for %lu hits", lines, found);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct elf_file elf = { .data = (u8 *)data, .size = size };
	unsigned long found;
	size_t length;
	char *text;
	FILE *out;

	check_words(data, size, &(struct tally){ 0 });
	if (elf_parse(&elf))
		return 0;

	out = open_memstream(&text, &length);
	if (!out)
		fail("no memory for the report");
	found = scan_elf(&elf, "input", out);
	fclose(out);
	check_report(text, length, found);
	free(text);
	if (elf.header.e_type == ET_REL)
		check_module(&elf, found);
	return 0;
}
