// SPDX-License-Identifier: GPL-2.0-only
/*
 * kCFI puts a hash of each function's type in the word before it, and some
 * hashes are forbidden instructions. Give those types another number, before the
 * functions and in the checks alike. It depends on the hash alone, so a kernel
 * and modules that were linked apart agree.
 */
#include <stdio.h>
#include <string.h>

#include "../insn_name.h"
#include "cfi.h"

#define TYPE_SYMBOL	"__kcfi_typeid_"

/* A check ends: movk wN, #low; movk wN, #high, lsl #16; cmp; b.eq .+8; brk #0x8xxx */
#define CHECK_WORDS	5
#define MOVK_LOW	0x72800000
#define MOVK_HIGH	0x72a00000
#define MOVK_MASK	0xffe00000
#define MOVK_IMM(insn)	(((insn) >> 5) & 0xffff)
#define SKIP_IF_EQUAL	0x54000040
#define IS_CFI_TRAP(insn) (((insn) & 0xffff801f) == 0xd4300000)

/* Every forbidden word has bit 31 set. */
static u32 renamed(u32 hash)
{
	return hilps_insn_allowed(hash) ? hash : hash & ~(1U << 31);
}

struct code {
	const struct elf_file *elf;
	unsigned int index;
	Elf64_Shdr section;
};

static u32 get_word(const struct code *code, size_t at)
{
	u32 word;

	memcpy(&word, code->elf->data + code->section.sh_offset + at * sizeof(word), sizeof(word));
	return word;
}

static void set_word(const struct code *code, size_t at, u32 word)
{
	memcpy(code->elf->data + code->section.sh_offset + at * sizeof(word), &word, sizeof(word));
}

static bool marks(const struct code *code, const Elf64_Sym *symbol, const char *kind)
{
	return symbol->st_shndx == code->index &&
	       !strncmp(elf_symbol_name(code->elf, symbol), kind, strlen(kind));
}

/* The nearest mapping symbol decides. */
static bool is_data(const struct code *code, size_t at)
{
	Elf64_Addr address = code->section.sh_addr + at * sizeof(u32), nearest = 0;
	bool data = false;
	Elf64_Sym symbol;

	for (size_t i = 0; elf_symbol(code->elf, i, &symbol); i++) {
		if (symbol.st_value >= nearest && symbol.st_value <= address &&
		    marks(code, &symbol, "$")) {
			nearest = symbol.st_value;
			data = marks(code, &symbol, "$d");
		}
	}
	return data;
}

/* Whether an LDR (literal) or an ADR in the section leads to this word. */
static bool is_literal(const struct code *code, size_t at)
{
	for (size_t i = 0; i < code->section.sh_size / sizeof(u32); i++) {
		u32 insn = get_word(code, i);

		if (((insn & 0x3b000000) == 0x18000000 || (insn & 0xff000000) == 0x10000000) &&
		    i + ((int32_t)(insn << 8) >> 13) == at && !is_data(code, i))
			return true;
	}
	return false;
}

/* One word of data, just before a function, that no code uses as a constant. */
static bool is_hash(const struct code *code, size_t at)
{
	Elf64_Addr address = code->section.sh_addr + at * sizeof(u32);
	bool data = false, function = false;
	Elf64_Sym symbol;

	for (size_t i = 0; elf_symbol(code->elf, i, &symbol); i++) {
		if (symbol.st_value == address)
			data |= marks(code, &symbol, "$d");
		if (symbol.st_value == address + sizeof(u32) && symbol.st_shndx == code->index)
			function |= ELF64_ST_TYPE(symbol.st_info) == STT_FUNC;
	}
	return data && function && !is_literal(code, at);
}

/* Returns false if what ends with the trap at @end is not a check as we know it. */
static bool rename_in_check(const struct code *code, size_t end)
{
	size_t start = end + 1 - CHECK_WORDS;
	u32 low, high, hash;

	if (end + 1 < CHECK_WORDS || get_word(code, end - 1) != SKIP_IF_EQUAL)
		return false;
	low = get_word(code, start);
	high = get_word(code, start + 1);
	if ((low & MOVK_MASK) != MOVK_LOW || (high & MOVK_MASK) != MOVK_HIGH)
		return false;

	hash = MOVK_IMM(high) << 16 | MOVK_IMM(low);
	set_word(code, start + 1, high ^ ((hash ^ renamed(hash)) >> 16) << 5);
	return true;
}

static bool rename_in_code(const struct code *code)
{
	for (size_t at = 0; at < code->section.sh_size / sizeof(u32); at++) {
		u32 word = get_word(code, at);

		if (IS_CFI_TRAP(word) && !rename_in_check(code, at) && !is_hash(code, at))
			return false;
		if (renamed(word) != word && is_hash(code, at))
			set_word(code, at, renamed(word));
	}
	return true;
}

/* A module's assembly functions get their hashes from these, when it is loaded. */
static void rename_in_symbols(struct elf_file *elf)
{
	Elf64_Sym symbol;

	for (size_t i = 0; elf_symbol(elf, i, &symbol); i++) {
		if (symbol.st_shndx == SHN_ABS &&
		    !strncmp(elf_symbol_name(elf, &symbol), TYPE_SYMBOL, strlen(TYPE_SYMBOL))) {
			symbol.st_value = renamed(symbol.st_value);
			elf_set_symbol(elf, i, &symbol);
		}
	}
}

const char *rename_cfi_hashes(struct elf_file *elf)
{
	for (unsigned int i = 0; i < elf->header.e_shnum; i++) {
		struct code code = { elf, i, elf_section(elf, i) };

		if ((code.section.sh_flags & SHF_EXECINSTR) &&
		    code.section.sh_type != SHT_NOBITS && !rename_in_code(&code))
			return "it has a CFI check of an unknown form";
	}
	rename_in_symbols(elf);
	return NULL;
}
