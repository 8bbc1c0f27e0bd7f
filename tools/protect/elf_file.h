/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads arm64 ELF files. All that a struct elf_file points at lies within the file. */
#ifndef PROTECT_ELF_FILE_H
#define PROTECT_ELF_FILE_H

#include <elf.h>

#include "stub/table.h"

struct elf_file {
	u8 *bytes;
	size_t size;
	Elf64_Ehdr *header;
	Elf64_Phdr *segments;
	const Elf64_Shdr *sections;
	size_t section_count;
	const Elf64_Dyn *dynamic;
	size_t dynamic_count;
	const char *strings;
	const char *interpreter;	/* NULL if it names none */
	bool is_foreign;		/* the fault is only that it is for another machine */
	char fault[80];
};

#define for_each_segment(segment, elf) \
	for (Elf64_Phdr *(segment) = (elf)->segments; \
	     (segment) < (elf)->segments + (elf)->header->e_phnum; (segment)++)

/* @bytes must be aligned as by malloc(). On failure, @elf->fault can follow the file's name. */
bool elf_read(struct elf_file *elf, u8 *bytes, size_t size);

/* The string of the @index'th DT_NEEDED, DT_SONAME, DT_RPATH or DT_RUNPATH, or NULL */
const char *elf_string(const struct elf_file *elf, Elf64_Sxword tag, size_t index);
bool elf_is_library(const struct elf_file *elf);
bool elf_is_code(const struct elf_file *elf, u64 offset);
/* Whether the program headers are loaded, and if so where */
bool elf_headers_address(const struct elf_file *elf, u64 *address);

static inline bool elf_is_loaded(const Elf64_Phdr *segment)
{
	return segment->p_type == PT_LOAD && segment->p_memsz;
}

#endif /* PROTECT_ELF_FILE_H */
