/* SPDX-License-Identifier: GPL-2.0-only */
/* Just enough of ELF to find executable bytes and name them. Trusts nothing in the file. */
#ifndef SCAN_ELF_FILE_H
#define SCAN_ELF_FILE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

struct elf_file {
	unsigned char *data;
	size_t size;
	Elf64_Ehdr header;
	Elf64_Shdr symtab;
};

/* Returns NULL, or what is wrong. Then no accessor below can leave the file. */
const char *elf_parse(struct elf_file *elf);

Elf64_Shdr elf_section(const struct elf_file *elf, unsigned int index);
const char *elf_section_name(const struct elf_file *elf, const Elf64_Shdr *section);

/* Returns false past the last one. Only a symbol that was read may be set. */
bool elf_symbol(const struct elf_file *elf, size_t index, Elf64_Sym *symbol);
void elf_set_symbol(struct elf_file *elf, size_t index, const Elf64_Sym *symbol);
const char *elf_symbol_name(const struct elf_file *elf, const Elf64_Sym *symbol);

bool elf_find_symbol(const struct elf_file *elf, const char *name, Elf64_Addr *value);
/* The nearest symbol at or before @value in a section, or NULL. Makes @value an offset. */
const char *elf_symbol_before(const struct elf_file *elf, unsigned int section, Elf64_Addr *value);

#endif /* SCAN_ELF_FILE_H */
