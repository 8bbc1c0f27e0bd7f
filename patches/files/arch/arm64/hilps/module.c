// SPDX-License-Identifier: GPL-2.0-only
/*
 * Say where a module breaks the "scan" rule. The verdict is the inner domain's,
 * when the loader goes on to make the text executable; it knows no names.
 */
#include "internal.h"

#include <linux/elf.h>
#include <linux/module.h>

#include "insn_name.h"

void hilps_explain_module(const void *elf, const void *sections, const char *name)
{
	const Elf_Ehdr *hdr = elf;
	const Elf_Shdr *sechdrs = sections;
	const char *names = elf + sechdrs[hdr->e_shstrndx].sh_offset;
	const u64 text = SHF_ALLOC | SHF_EXECINSTR;

	if (hilps_mode == HILPS_MODE_OFF)
		return;

	for (const Elf_Shdr *s = sechdrs; s < sechdrs + hdr->e_shnum; s++) {
		const u32 *words = (const u32 *)ALIGN_DOWN(s->sh_addr, sizeof(u32));
		u64 count = DIV_ROUND_UP(s->sh_addr % sizeof(u32) + s->sh_size, sizeof(u32));
		char buf[HILPS_INSN_NAME_SIZE];
		u64 bad;

		if ((s->sh_flags & text) != text)
			continue;
		bad = hilps_scan(words, count);
		if (bad < count)
			pr_err("module %s: forbidden instruction at %s+%#llx: %08x (%s)\n",
			       name, names + s->sh_name, bad * sizeof(u32), words[bad],
			       hilps_insn_name(words[bad], buf));
	}
}
