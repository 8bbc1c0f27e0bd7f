// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "elf_file.h"

static bool holds(const struct elf_file *elf, Elf64_Off offset, Elf64_Xword size)
{
	return offset <= elf->size && size <= elf->size - offset;
}

Elf64_Shdr elf_section(const struct elf_file *elf, unsigned int index)
{
	Elf64_Shdr section = { 0 };

	if (index < elf->header.e_shnum)
		memcpy(&section, elf->data + elf->header.e_shoff + index * sizeof(section),
		       sizeof(section));
	return section;
}

static const char *string(const struct elf_file *elf, unsigned int table, Elf64_Word offset)
{
	Elf64_Shdr strings = elf_section(elf, table);
	const char *text;

	if (strings.sh_type != SHT_STRTAB || offset >= strings.sh_size)
		return "";
	text = (const char *)elf->data + strings.sh_offset + offset;
	return memchr(text, 0, strings.sh_size - offset) ? text : "";
}

const char *elf_section_name(const struct elf_file *elf, const Elf64_Shdr *section)
{
	return string(elf, elf->header.e_shstrndx, section->sh_name);
}

const char *elf_parse(struct elf_file *elf)
{
	Elf64_Ehdr *header = &elf->header;

	if (!holds(elf, 0, sizeof(*header)) || memcmp(elf->data, ELFMAG, SELFMAG))
		return "not an ELF file; give vmlinux or a module";
	memcpy(header, elf->data, sizeof(*header));

	if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
	    header->e_machine != EM_AARCH64)
		return "not built for little-endian arm64";
	if (!header->e_shnum || header->e_shentsize != sizeof(Elf64_Shdr) ||
	    !holds(elf, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
		return "its section table is missing or cut short";

	elf->symtab = (Elf64_Shdr){ 0 };
	for (unsigned int i = 0; i < header->e_shnum; i++) {
		Elf64_Shdr section = elf_section(elf, i);

		if (section.sh_type != SHT_NOBITS &&
		    !holds(elf, section.sh_offset, section.sh_size))
			return "a section is cut short";
		if (section.sh_type == SHT_SYMTAB)
			elf->symtab = section;
	}
	return NULL;
}

bool elf_symbol(const struct elf_file *elf, size_t index, Elf64_Sym *symbol)
{
	if (index >= elf->symtab.sh_size / sizeof(*symbol))
		return false;
	memcpy(symbol, elf->data + elf->symtab.sh_offset + index * sizeof(*symbol),
	       sizeof(*symbol));
	return true;
}

void elf_set_symbol(struct elf_file *elf, size_t index, const Elf64_Sym *symbol)
{
	memcpy(elf->data + elf->symtab.sh_offset + index * sizeof(*symbol), symbol,
	       sizeof(*symbol));
}

const char *elf_symbol_name(const struct elf_file *elf, const Elf64_Sym *symbol)
{
	return string(elf, elf->symtab.sh_link, symbol->st_name);
}

bool elf_find_symbol(const struct elf_file *elf, const char *name, Elf64_Addr *value)
{
	Elf64_Sym symbol;

	for (size_t i = 0; elf_symbol(elf, i, &symbol); i++) {
		if (!strcmp(elf_symbol_name(elf, &symbol), name)) {
			*value = symbol.st_value;
			return true;
		}
	}
	return false;
}

const char *elf_symbol_before(const struct elf_file *elf, unsigned int section, Elf64_Addr *value)
{
	const char *best = NULL;
	Elf64_Addr start = 0;
	Elf64_Sym symbol;

	for (size_t i = 0; elf_symbol(elf, i, &symbol); i++) {
		const char *name;

		if (symbol.st_shndx != section || symbol.st_value > *value ||
		    symbol.st_value < start)
			continue;
		name = elf_symbol_name(elf, &symbol);
		/* $x and $d only mark code and data. At one address, prefer a function. */
		if (!name[0] || name[0] == '$' ||
		    (best && symbol.st_value == start && ELF64_ST_TYPE(symbol.st_info) != STT_FUNC))
			continue;
		best = name;
		start = symbol.st_value;
	}
	*value -= start;
	return best;
}
