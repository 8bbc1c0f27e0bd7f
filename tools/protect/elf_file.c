// SPDX-License-Identifier: GPL-2.0-only
/* Checks an ELF file once, so that the rest of the adapter can trust it. */
#include <byteswap.h>
#include <stdio.h>
#include <string.h>

#include "elf_file.h"

#define MAX_SEGMENTS	128
#define MAX_ADDRESS	(1ULL << 48)
#define MACHINE_LOONGARCH 258	/* older C libraries lack the name */

#define refuse(elf, ...) (snprintf((elf)->fault, sizeof((elf)->fault), __VA_ARGS__), false)

static const struct machine {
	u16 number;
	const char *name;
} machines[] = {
	{ EM_386, "x86" }, { EM_X86_64, "x86-64" }, { EM_ARM, "32-bit Arm" },
	{ EM_RISCV, "RISC-V" }, { EM_PPC, "PowerPC" }, { EM_PPC64, "64-bit PowerPC" },
	{ EM_MIPS, "MIPS" }, { EM_S390, "s390" }, { EM_SPARC, "SPARC" },
	{ EM_SPARCV9, "64-bit SPARC" }, { EM_68K, "m68k" }, { EM_SH, "SuperH" },
	{ EM_IA_64, "Itanium" }, { EM_PARISC, "PA-RISC" }, { EM_ALPHA, "Alpha" },
	{ EM_XTENSA, "Xtensa" }, { MACHINE_LOONGARCH, "LoongArch" }, {}
};

static bool refuse_damage(struct elf_file *elf, const char *what)
{
	return refuse(elf, "is a damaged ELF file: %s", what);
}

static bool refuse_short(struct elf_file *elf)
{
	return refuse(elf, "is a truncated ELF file");
}

static bool holds(const struct elf_file *elf, u64 offset, u64 size)
{
	return offset <= elf->size && size <= elf->size - offset;
}

static bool starts_with(const struct elf_file *elf, const char *magic)
{
	return holds(elf, 0, strlen(magic)) && !memcmp(elf->bytes, magic, strlen(magic));
}

static bool check_magic(struct elf_file *elf)
{
	if (starts_with(elf, HILPS_CONTAINER_MAGIC))
		return refuse(elf, "is already protected");
	if (starts_with(elf, "#!"))
		return refuse(elf, "is a script, not an ELF file; protect its interpreter");
	if (!starts_with(elf, ELFMAG))
		return refuse(elf, "is not an ELF file");
	return holds(elf, 0, sizeof(Elf64_Ehdr)) || refuse_short(elf);
}

static bool check_machine(struct elf_file *elf)
{
	const u8 *ident = elf->header->e_ident;
	u16 number = elf->header->e_machine;

	if (ident[EI_DATA] == ELFDATA2MSB)
		number = bswap_16(number);

	elf->is_foreign = true;
	for (const struct machine *machine = machines; machine->name; machine++)
		if (machine->number == number)
			return refuse(elf, "is for %s, not arm64", machine->name);
	if (number != EM_AARCH64)
		return refuse(elf, "is for ELF machine %u, not arm64", number);
	if (ident[EI_CLASS] != ELFCLASS64)
		return refuse(elf, "is a 32-bit ELF file, and only 64-bit ones are supported");
	if (ident[EI_DATA] != ELFDATA2LSB)
		return refuse(elf, "is big-endian, and only little-endian arm64 is supported");
	elf->is_foreign = false;
	return true;
}

static bool check_type(struct elf_file *elf)
{
	switch (elf->header->e_type) {
	case ET_EXEC:
	case ET_DYN:
		return true;
	case ET_REL:
		return refuse(elf, "is an object file, which has yet to be linked");
	case ET_CORE:
		return refuse(elf, "is a core dump");
	default:
		return refuse_damage(elf, "an unknown type");
	}
}

static bool find_segments(struct elf_file *elf)
{
	const Elf64_Ehdr *header = elf->header;

	if (header->e_phentsize != sizeof(Elf64_Phdr) || header->e_phnum > MAX_SEGMENTS ||
	    header->e_phoff % sizeof(u64) || header->e_phoff < sizeof(*header))
		return refuse_damage(elf, "bad program headers");
	if (!holds(elf, header->e_phoff, header->e_phnum * sizeof(Elf64_Phdr)))
		return refuse_short(elf);
	elf->segments = (void *)(elf->bytes + header->e_phoff);
	return true;
}

/* A program needs none. They come last, though, so they show whether the file is whole. */
static bool find_sections(struct elf_file *elf)
{
	const Elf64_Ehdr *header = elf->header;

	if (!header->e_shoff || header->e_shentsize != sizeof(Elf64_Shdr))
		return true;
	if (!holds(elf, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
		return refuse_short(elf);
	if (!(header->e_shoff % sizeof(u64))) {
		elf->sections = (void *)(elf->bytes + header->e_shoff);
		elf->section_count = header->e_shnum;
	}
	return true;
}

static bool check_segments(struct elf_file *elf)
{
	u64 end = 0;

	for_each_segment(segment, elf) {
		if (segment->p_filesz && !holds(elf, segment->p_offset, segment->p_filesz))
			return refuse_short(elf);
		if (!elf_is_loaded(segment))
			continue;
		if (segment->p_filesz > segment->p_memsz || segment->p_vaddr >= MAX_ADDRESS ||
		    segment->p_memsz > MAX_ADDRESS - segment->p_vaddr)
			return refuse_damage(elf, "a segment has a bad size");
		if ((segment->p_vaddr - segment->p_offset) % PAGE)
			return refuse_damage(elf, "a segment is misaligned");
		if (page_down(segment->p_vaddr) < end)
			return refuse_damage(elf, "segments overlap or are out of order");
		end = page_up(segment->p_vaddr + segment->p_memsz);
	}
	return end || refuse_damage(elf, "nothing to load");
}

static const Elf64_Phdr *segment_of_type(const struct elf_file *elf, u32 type)
{
	for_each_segment(segment, elf)
		if (segment->p_type == type)
			return segment;
	return NULL;
}

/* The segment whose part of the file holds these addresses */
static const Elf64_Phdr *segment_at(const struct elf_file *elf, u64 address, u64 size)
{
	for_each_segment(segment, elf) {
		u64 skip = address - segment->p_vaddr;

		if (elf_is_loaded(segment) && skip < segment->p_filesz &&
		    size <= segment->p_filesz - skip)
			return segment;
	}
	return NULL;
}

static bool find_interpreter(struct elf_file *elf)
{
	const Elf64_Phdr *segment = segment_of_type(elf, PT_INTERP);

	if (!segment)
		return true;
	if (!segment->p_filesz || elf->bytes[segment->p_offset + segment->p_filesz - 1])
		return refuse_damage(elf, "a bad name for the interpreter");
	elf->interpreter = (char *)elf->bytes + segment->p_offset;
	return true;
}

static bool find_dynamic(struct elf_file *elf)
{
	const Elf64_Phdr *segment = segment_of_type(elf, PT_DYNAMIC);

	if (!segment)
		return true;
	if (!segment->p_filesz || segment->p_offset % sizeof(u64))
		return refuse_damage(elf, "a bad dynamic section");
	elf->dynamic = (void *)(elf->bytes + segment->p_offset);
	while (elf->dynamic_count < segment->p_filesz / sizeof(Elf64_Dyn) &&
	       elf->dynamic[elf->dynamic_count].d_tag != DT_NULL)
		elf->dynamic_count++;
	return true;
}

static const Elf64_Dyn *dynamic_entry(const struct elf_file *elf, Elf64_Sxword tag, size_t index)
{
	for (size_t i = 0; i < elf->dynamic_count; i++)
		if (elf->dynamic[i].d_tag == tag && !index--)
			return &elf->dynamic[i];
	return NULL;
}

static u64 dynamic_value(const struct elf_file *elf, Elf64_Sxword tag)
{
	const Elf64_Dyn *entry = dynamic_entry(elf, tag, 0);

	return entry ? entry->d_un.d_val : 0;
}

static bool find_strings(struct elf_file *elf)
{
	u64 address = dynamic_value(elf, DT_STRTAB), size = dynamic_value(elf, DT_STRSZ);
	const Elf64_Phdr *segment = segment_at(elf, address, size);

	if (size && segment)
		elf->strings = (char *)&elf->bytes[address - segment->p_vaddr + segment->p_offset];
	if (size && (!segment || elf->strings[size - 1]))
		return refuse_damage(elf, "a bad string table");

	for (size_t i = 0; i < elf->dynamic_count; i++) {
		Elf64_Sxword tag = elf->dynamic[i].d_tag;

		if ((tag == DT_NEEDED || tag == DT_SONAME || tag == DT_RPATH ||
		     tag == DT_RUNPATH) && elf->dynamic[i].d_un.d_val >= size)
			return refuse_damage(elf, "a name lies outside the string table");
	}
	return true;
}

static bool check_entry(struct elf_file *elf)
{
	u64 entry = elf->header->e_entry;
	const Elf64_Phdr *segment = segment_at(elf, entry, sizeof(u32));

	if (elf_is_library(elf) || (segment && segment->p_flags & PF_X && !(entry % sizeof(u32))))
		return true;
	return refuse_damage(elf, "the entry point is not in its code");
}

bool elf_read(struct elf_file *elf, u8 *bytes, size_t size)
{
	*elf = (struct elf_file) { .bytes = bytes, .size = size, .header = (void *)bytes };
	return check_magic(elf) && check_machine(elf) && check_type(elf) && find_segments(elf) &&
	       find_sections(elf) && check_segments(elf) && find_interpreter(elf) &&
	       find_dynamic(elf) && find_strings(elf) && check_entry(elf);
}

const char *elf_string(const struct elf_file *elf, Elf64_Sxword tag, size_t index)
{
	const Elf64_Dyn *entry = dynamic_entry(elf, tag, index);

	return entry ? elf->strings + entry->d_un.d_val : NULL;
}

/* Older linkers give every library an entry point. */
bool elf_is_library(const struct elf_file *elf)
{
	if (elf->header->e_type != ET_DYN)
		return false;
	if (!elf->header->e_entry)
		return true;
	return !elf->interpreter && !(dynamic_value(elf, DT_FLAGS_1) & DF_1_PIE) &&
	       (dynamic_entry(elf, DT_SONAME, 0) || dynamic_entry(elf, DT_NEEDED, 0));
}

/* For an offset in an executable segment, which may hold constants too. */
bool elf_is_code(const struct elf_file *elf, u64 offset)
{
	for (size_t i = 0; i < elf->section_count; i++)
		if (elf->sections[i].sh_flags & SHF_EXECINSTR &&
		    offset - elf->sections[i].sh_offset < elf->sections[i].sh_size)
			return true;
	return !elf->section_count;
}

bool elf_headers_address(const struct elf_file *elf, u64 *address)
{
	u64 start = elf->header->e_phoff, end = start + elf->header->e_phnum * sizeof(Elf64_Phdr);

	for_each_segment(segment, elf) {
		if (elf_is_loaded(segment) && page_down(segment->p_offset) <= start &&
		    end <= segment->p_offset + segment->p_filesz) {
			*address = segment->p_vaddr - segment->p_offset + start;
			return true;
		}
	}
	return false;
}
