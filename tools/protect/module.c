// SPDX-License-Identifier: GPL-2.0-only
/* Turns an ELF file that was linked with module.lds into a sealed module's image and manifest. */
#include <ctype.h>
#include <string.h>

#include "protect.h"

static void set_id(struct hilps_manifest *manifest, const char *id)
{
	size_t length = strlen(id);

	if (!length || length >= sizeof(manifest->id) || strchr(id, '?') ||
	    strcmp(id, printable(id, length)))
		stop(EXIT_USAGE, "the ID '%s' is not 1 to %zu printable characters, without '?'",
		     id, sizeof(manifest->id) - 1);
	memcpy(manifest->id, id, length);
}

static u32 stack_pages(const char *word)
{
	char *end;
	u64 size = strtoull(word, &end, 10);

	if (!isdigit((u8)*word) || *end || !size || size > HILPS_SCC_MAX_SIZE)
		stop(EXIT_USAGE, "the stack size '%s' is not 1 to %llu bytes", word,
		     HILPS_SCC_MAX_SIZE);
	return page_up(size) / PAGE;
}

static bool is_code(const struct hilps_container *container, u64 address)
{
	return !(address % sizeof(u32)) && address - HILPS_SCC_IMAGE < container->text_pages * PAGE;
}

static bool has_good_ways(const struct hilps_scc_entry *entry)
{
	for (int i = 0; i < HILPS_SCC_MAX_PARAMS; i++)
		if (entry->ways[i] > HILPS_SCC_SHARED ||
		    (i && entry->ways[i] && !entry->ways[i - 1]))
			return false;
	return true;
}

static void check_entry(const char *path, const struct hilps_scc_header *header, u32 index)
{
	const struct hilps_scc_entry *entries = header->manifest.entries, *entry = &entries[index];
	const char *name = printable(entry->name, sizeof(entry->name));

	if (entry->name[sizeof(entry->name) - 1] || !is_code(&header->container, entry->address))
		die("%s has a damaged entry point, %s", path, name);
	if (!has_good_ways(entry))
		die("%s: each parameter of %s must be in, out, both, or only shared", path, name);
	while (index--)
		if (!strcmp(entries[index].name, entry->name))
			die("%s has two entry points named %s", path, name);
}

static void list_entries(const char *path, const struct elf_file *elf, const Elf64_Phdr *list,
			 struct hilps_scc_header *header)
{
	struct hilps_manifest *manifest = &header->manifest;
	u64 count = list->p_filesz / sizeof(*manifest->entries);

	if (!count || count > HILPS_SCC_MAX_ENTRIES)
		die("%s has %llu entry points, and needs 1 to %d; see SCC_ENTRY()", path, count,
		    HILPS_SCC_MAX_ENTRIES);
	manifest->nr_entries = count;
	memcpy(manifest->entries, elf->bytes + list->p_offset, count * sizeof(*manifest->entries));
	for (u32 i = 0; i < count; i++)
		check_entry(path, header, i);
}

/* Code, then constants, then data. elf_read() has seen that they ascend, and share no page. */
static struct buffer lay_out(const char *path, const struct elf_file *elf,
			     struct hilps_scc_header *header)
{
	u64 text = 0, constant = 0, end = 0;
	struct buffer image = {};

	for_each_segment(segment, elf) {
		u64 start = segment->p_vaddr - HILPS_SCC_IMAGE;
		bool writable = segment->p_flags & PF_W, executable = segment->p_flags & PF_X;

		if (!elf_is_loaded(segment))
			continue;
		if (segment->p_vaddr < HILPS_SCC_IMAGE || (executable && (start || writable)) ||
		    (!writable && (end != constant || segment->p_filesz != segment->p_memsz)))
			die("%s is not laid out as a sealed module; link it through scc.mk", path);
		if (segment->p_vaddr + segment->p_memsz > HILPS_SCC_COPY(0))
			die("%s exceeds a sealed module's %llu MiB", path,
			    (HILPS_SCC_COPY(0) - HILPS_SCC_IMAGE) >> 20);

		if (segment->p_filesz) {
			append(&image, NULL, start - image.size);
			append(&image, elf->bytes + segment->p_offset, segment->p_filesz);
		}
		end = page_up(start + segment->p_memsz);
		text = executable ? end : text;
		constant = writable ? constant : end;
	}

	pad(&image, PAGE);
	header->container.pages = image.size / PAGE;
	header->container.text_pages = text / PAGE;
	header->manifest.data_page = constant / PAGE;
	header->manifest.zero_pages = (end - image.size) / PAGE;
	return image;
}

static const Elf64_Phdr *find_entries(const char *path, const struct elf_file *elf)
{
	for_each_segment(segment, elf)
		if (segment->p_type == HILPS_PT_ENTRIES && elf->header->e_type == ET_EXEC)
			return segment;
	die("%s is not linked as a sealed module; link it through scc.mk", path);
}

struct buffer module_build(const struct options *options, struct hilps_scc_header *header)
{
	const char *path = options->words[0];
	struct buffer file = read_file(path), image;
	const Elf64_Phdr *entries;
	struct elf_file elf;

	set_id(&header->manifest, options->id);
	header->manifest.stack_pages = stack_pages(options->stack);
	if (!elf_read(&elf, file.bytes, file.size))
		die("%s %s", path, elf.fault);

	entries = find_entries(path, &elf);
	image = lay_out(path, &elf, header);
	header->container.entry = elf.header->e_entry - HILPS_SCC_IMAGE;
	list_entries(path, &elf, entries, header);
	return image;
}
