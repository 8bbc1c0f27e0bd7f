// SPDX-License-Identifier: GPL-2.0-only
/* Which bytes of a kernel or a module will be executable, and whether they may be. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "../insn_name.h"
#include "verdict.h"

struct range {
	Elf64_Addr start, end;
};

/* The ranges of vmlinux that are mapped executable, and those that lock-down wipes. */
struct image {
	struct range text, init, hyp, boot;
};

static struct range find_range(const struct elf_file *elf, const char *start, const char *end)
{
	struct range range;

	if (elf_find_symbol(elf, start, &range.start) && elf_find_symbol(elf, end, &range.end))
		return range;
	return (struct range){ 0 };
}

static struct image find_image(const struct elf_file *elf)
{
	struct image image = {
		.text = find_range(elf, "_stext", "_etext"),
		.init = find_range(elf, "__inittext_begin", "__inittext_end"),
		.boot = find_range(elf, "__boot_text_start", "__inittext_end"),
	};

	if (image.boot.end)
		image.hyp = find_range(elf, "__hyp_idmap_text_start", "__hyp_text_end");
	return image;
}

static bool within(struct range range, Elf64_Addr address)
{
	return address >= range.start && address < range.end;
}

/* In vmlinux it is the address that counts, whatever the section says. */
static bool is_executable(const struct image *image, const Elf64_Shdr *section, Elf64_Addr address)
{
	if (!image->text.end)
		return section->sh_flags & SHF_EXECINSTR;
	return (within(image->text, address) || within(image->init, address)) &&
	       !within(image->hyp, address) && !within(image->boot, address);
}

/* The names come from the file, and must not reach a terminal raw. */
static void print_name(const char *name, FILE *out)
{
	for (; *name; name++)
		fputc(isprint((unsigned char)*name) ? *name : '?', out);
}

static void report(const struct elf_file *elf, unsigned int index, Elf64_Off offset, u32 insn,
		   FILE *out)
{
	Elf64_Shdr section = elf_section(elf, index);
	Elf64_Addr value = section.sh_addr + offset;
	const char *symbol = elf_symbol_before(elf, index, &value);
	char buf[HILPS_INSN_NAME_SIZE];

	print_name(elf_section_name(elf, &section), out);
	fprintf(out, "+%#llx: %08x (%s)", (u64)offset, insn, hilps_insn_name(insn, buf));
	if (symbol) {
		fputs(" in ", out);
		print_name(symbol, out);
		fprintf(out, "+%#llx", (u64)value);
	}
	fputc('\n', out);
}

unsigned long scan_elf(const struct elf_file *elf, const char *path, FILE *out)
{
	struct image image = { 0 };
	unsigned long found = 0;

	if (elf->header.e_type != ET_REL)
		image = find_image(elf);

	for (unsigned int i = 0; i < elf->header.e_shnum; i++) {
		Elf64_Shdr section = elf_section(elf, i);

		if (!(section.sh_flags & SHF_ALLOC) || section.sh_type == SHT_NOBITS)
			continue;

		for (Elf64_Off offset = 0; offset + sizeof(u32) <= section.sh_size;
		     offset += sizeof(u32)) {
			u32 insn;

			memcpy(&insn, elf->data + section.sh_offset + offset, sizeof(insn));
			if (hilps_insn_allowed(insn) ||
			    !is_executable(&image, &section, section.sh_addr + offset))
				continue;
			fprintf(out, "%s: forbidden instruction at ", path);
			report(elf, i, offset, insn, out);
			found++;
		}
	}
	return found;
}
