// SPDX-License-Identifier: GPL-2.0-only
/* Lays a bundle out as stub/table.h describes. */
#include <string.h>
#include <sys/mman.h>

#include "protect.h"

#define MAX_ALIGNMENT	(1 << 30)
#define MAX_EXCERPT	(1 << 16)

asm(".pushsection .rodata\n"
	"stub_start: .incbin \"" STUB_FILE "\"\n"
	"stub_end: .popsection");
/* Hidden, since the labels are local. */
#pragma GCC visibility push(hidden)
extern const u8 stub_start[], stub_end[];
#pragma GCC visibility pop

struct layout {
	struct table head;
	struct buffer table;
	struct buffer pages;
};

static void check_size(u64 size)
{
	if (size > HILPS_MAX_IMAGE_PAGES * PAGE)
		die("the program and its libraries exceed a container's %llu GiB",
		    HILPS_MAX_IMAGE_PAGES * PAGE >> 30);
}

static u32 add_to_table(struct layout *layout, const void *bytes, size_t size)
{
	pad(&layout->table, sizeof(u64));
	return append(&layout->table, bytes, size);
}

static struct list add_list(struct layout *layout, const struct buffer *items, size_t item_size)
{
	return (struct list) {
		.at = add_to_table(layout, items->bytes, items->size),
		.count = items->size / item_size,
	};
}

static u32 protection_of(u32 flags)
{
	return (flags & PF_R ? PROT_READ : 0) | (flags & PF_W ? PROT_WRITE : 0) |
	       (flags & PF_X ? PROT_EXEC : 0);
}

/* Stores the pages that mmap() would show, but with zeroes where the bss starts. */
static struct segment store(struct buffer *pages, const struct elf_file *elf,
			    const Elf64_Phdr *from)
{
	u64 address = page_down(from->p_vaddr), offset = page_down(from->p_offset);
	u64 used = from->p_vaddr + from->p_filesz - address;
	u64 shown = from->p_memsz > from->p_filesz ? used : page_up(used);
	u64 in_file = offset < elf->size ? elf->size - offset : 0;
	struct segment segment = {
		.address = address,
		.size = page_up(from->p_vaddr + from->p_memsz) - address,
		.stored_size = page_up(used),
		.file_offset = offset,
		.protection = protection_of(from->p_flags),
	};

	check_size(pages->size + segment.stored_size);
	segment.stored_at = append(pages, NULL, segment.stored_size);
	if (in_file)
		memcpy(pages->bytes + segment.stored_at, elf->bytes + offset,
		       shown < in_file ? shown : in_file);
	return segment;
}

static void store_trampolines(struct layout *layout, struct buffer *segments,
			      const struct trampolines *trampolines)
{
	const struct buffer *code = &trampolines->code;
	const struct segment added[] = {
		{
			.address = trampolines->hook,
			.size = PAGE,
			.protection = PROT_READ | PROT_WRITE,
		}, {
			.address = trampolines->hook + PAGE,
			.size = code->size,
			.stored_size = code->size,
			.stored_at = append(&layout->pages, code->bytes, code->size),
			.protection = PROT_READ | PROT_EXEC,
		},
	};

	append(segments, added, sizeof(added));
	layout->head.hook = trampolines->hook;
}

static struct list add_segments(struct layout *layout, struct member *member)
{
	struct trampolines trampolines = {};
	struct buffer segments = {};

	if (member->index == INTERPRETER)
		trampolines = divert_system_calls(member);
	for_each_segment(from, &member->elf) {
		struct segment segment;

		if (!elf_is_loaded(from))
			continue;
		segment = store(&layout->pages, &member->elf, from);
		append(&segments, &segment, sizeof(segment));
	}
	if (member->index == INTERPRETER)
		store_trampolines(layout, &segments, &trampolines);
	return add_list(layout, &segments, sizeof(struct segment));
}

static void add_excerpt(struct layout *layout, struct buffer *excerpts,
			const struct elf_file *elf, u64 offset, u64 size)
{
	struct excerpt excerpt = { offset, { .count = size < MAX_EXCERPT ? size : MAX_EXCERPT } };

	excerpt.bytes.at = add_to_table(layout, elf->bytes + offset, excerpt.bytes.count);
	append(excerpts, &excerpt, sizeof(excerpt));
}

/* glibc reads the headers, and before 2.36 the notes too. */
static struct list add_excerpts(struct layout *layout, const struct elf_file *elf)
{
	struct buffer excerpts = {};

	add_excerpt(layout, &excerpts, elf, 0, sizeof(Elf64_Ehdr));
	add_excerpt(layout, &excerpts, elf, elf->header->e_phoff,
		    elf->header->e_phnum * sizeof(Elf64_Phdr));
	for_each_segment(segment, elf)
		if (segment->p_type == PT_NOTE && segment->p_filesz)
			add_excerpt(layout, &excerpts, elf, segment->p_offset, segment->p_filesz);
	return add_list(layout, &excerpts, sizeof(struct excerpt));
}

static u64 alignment_of(const struct elf_file *elf)
{
	u64 alignment = PAGE;

	for_each_segment(segment, elf)
		if (elf_is_loaded(segment) && __builtin_popcountll(segment->p_align) == 1 &&
		    segment->p_align > alignment && segment->p_align <= MAX_ALIGNMENT)
			alignment = segment->p_align;
	return elf->header->e_type == ET_DYN ? alignment : 0;
}

/* glibc would give up when it could not have one. */
static void forgo_executable_stack(struct elf_file *elf)
{
	for_each_segment(segment, elf)
		if (segment->p_type == PT_GNU_STACK)
			segment->p_flags &= ~PF_X;
}

static struct list add_objects(struct layout *layout, const struct bundle *bundle)
{
	struct buffer objects = {};

	for (struct member *member = bundle->members; member; member = member->next) {
		struct object object = {
			.entry = member->elf.header->e_entry,
			.alignment = alignment_of(&member->elf),
			.file_size = member->elf.size,
		};

		forgo_executable_stack(&member->elf);
		object.segments = add_segments(layout, member);
		if (member->index >= FIRST_LIBRARY)
			object.excerpts = add_excerpts(layout, &member->elf);
		append(&objects, &object, sizeof(object));
	}
	return add_list(layout, &objects, sizeof(struct object));
}

static struct list add_names(struct layout *layout, const struct bundle *bundle)
{
	struct buffer names = {};

	for (const struct alias *alias = bundle->aliases; alias; alias = alias->next) {
		struct name name = { .object = alias->member->index };

		if (name.object < FIRST_LIBRARY)
			continue;
		name.text_at = add_to_table(layout, alias->name, strlen(alias->name) + 1);
		append(&names, &name, sizeof(name));
	}
	return add_list(layout, &names, sizeof(struct name));
}

static struct layout lay_out(const struct bundle *bundle)
{
	const struct member *program = bundle->members;
	struct layout layout = { .head.header_count = program->elf.header->e_phnum };

	if (!elf_headers_address(&program->elf, &layout.head.headers))
		die("%s does not load its own program headers", program->path);
	append(&layout.table, NULL, sizeof(layout.head));
	layout.head.objects = add_objects(&layout, bundle);
	layout.head.names = add_names(&layout, bundle);
	pad(&layout.table, PAGE);
	layout.head.size = layout.table.size;
	memcpy(layout.table.bytes, &layout.head, sizeof(layout.head));
	return layout;
}

/* Fills in what @header says about the image. */
struct buffer image_build(const struct bundle *bundle, struct hilps_container *header)
{
	struct layout layout = lay_out(bundle);
	struct buffer image = {};

	append(&image, stub_start, stub_end - stub_start);
	pad(&image, PAGE);
	header->text_pages = image.size / PAGE;
	header->entry = STUB_ENTRY;
	header->sigreturn = STUB_SIGRETURN;

	append(&image, layout.table.bytes, layout.table.size);
	append(&image, layout.pages.bytes, layout.pages.size);
	free(layout.pages.bytes);
	check_size(image.size);
	header->pages = image.size / PAGE;
	return image;
}
