// SPDX-License-Identifier: GPL-2.0-only
/*
 * The interpreter's system calls. Its only files are the bundled libraries, whatever
 * the folder. It opens them under its own lock, so there is none here.
 */
#include <asm/stat.h>
#include <linux/stat.h>

#include "stub.h"

/* An object's descriptor is this plus its index. The interpreter gets no real one. */
#define FIRST_DESCRIPTOR	0x7fff0000
#define DEVICE			(~0UL)

static struct object *library_of(u32 descriptor)
{
	u32 index = descriptor - FIRST_DESCRIPTOR;

	return index >= FIRST_LIBRARY && index < table.objects.count ? object_at(index) : NULL;
}

static const char *base_name(const char *path)
{
	const char *name = path;

	while (*path)
		if (*path++ == '/')
			name = path;
	return name;
}

static long open_library(const char *path)
{
	const struct name *name = in_table(table.names.at);
	const char *wanted = base_name(path);
	size_t length = strlen(wanted);

	for (u32 left = table.names.count; left; left--, name++) {
		const char *text = in_table(name->text_at);

		if (strlen(text) == length && !memcmp(text, wanted, length)) {
			object_at(name->object)->position = 0;
			return FIRST_DESCRIPTOR + name->object;
		}
	}
	return -ENOENT;
}

static long read_at(const struct object *library, void *to, u64 size, u64 offset)
{
	const struct excerpt *excerpt = in_table(library->excerpts.at);

	for (u32 left = library->excerpts.count; left; left--, excerpt++) {
		u64 skip = offset - excerpt->file_offset;

		if (skip >= excerpt->bytes.count)
			continue;
		if (size > excerpt->bytes.count - skip)
			size = excerpt->bytes.count - skip;
		memcpy(to, in_table(excerpt->bytes.at + skip), size);
		return size;
	}
	return -EIO;
}

static long read_on(struct object *library, void *to, u64 size)
{
	long result = read_at(library, to, size, library->position);

	if (result > 0)
		library->position += result;
	return result;
}

/* By the inode, the interpreter knows a library that it has loaded under another name. */
static long describe(const struct object *library, struct stat *status)
{
	*status = (struct stat) {
		.st_dev = DEVICE,
		.st_ino = library - object_at(0),
		.st_mode = S_IFREG | 0555,
		.st_nlink = 1,
		.st_size = library->file_size,
		.st_blksize = PAGE,
	};
	return 0;
}

/* The interpreter never again searches a folder that it has found to be missing. */
static long describe_folder(struct stat *status)
{
	*status = (struct stat) { .st_dev = DEVICE, .st_mode = S_IFDIR | 0555, .st_nlink = 1 };
	return 0;
}

/* Two segments can start in one page of the file; the interpreter maps them in order. */
static struct segment *next_segment(const struct object *library, u64 offset)
{
	struct segment *segment = in_table(library->segments.at);

	for (u32 left = library->segments.count; left; left--, segment++)
		if (segment->file_offset == offset && segment->stored_size && !segment->moved)
			return segment;
	return NULL;
}

/* The first call spans the whole library. What lies beyond its segment stays reserved. */
static long map(const struct object *library, const u64 *x)
{
	struct segment *segment = next_segment(library, x[5]);
	u64 size = page_up(x[1]);
	long address, error;

	if (!segment || size < segment->stored_size)
		return -ENODEV;
	address = reserve(x[0], size, x[3] & MAP_FIXED);
	if (is_error(address))
		return address;
	error = move_segment(segment, address, (u32)x[2]);
	if (error && !(x[3] & MAP_FIXED))
		call_kernel(address, size, 0, 0, 0, 0, __NR_munmap);
	return error ?: address;
}

static long pass_on(const u64 *x)
{
	return call_kernel(x[0], x[1], x[2], x[3], x[4], x[5], x[8]);
}

/* Calls that may have a descriptor as their first argument */
static long serve_descriptor(const u64 *x)
{
	struct object *library = library_of(x[0]);

	if (!library)
		return pass_on(x);

	switch ((u32)x[8]) {
	case __NR_read:
		return read_on(library, (void *)x[1], x[2]);
	case __NR_pread64:
		return read_at(library, (void *)x[1], x[2], x[3]);
	case __NR_fstat:
		return describe(library, (void *)x[1]);
	case __NR_newfstatat:
		return describe(library, (void *)x[2]);
	case __NR_close:
		return 0;
	default:
		return pass_on(x);
	}
}

/* @x holds the registers. */
long serve(const u64 *x)
{
	switch ((u32)x[8]) {
	case __NR_openat:
		return open_library((const char *)x[1]);
	case __NR_faccessat:
		return -ENOENT;
	case __NR_newfstatat:
		return *(const char *)x[1] ? describe_folder((void *)x[2]) : serve_descriptor(x);
	case __NR_mmap:
		return library_of(x[4]) ? map(library_of(x[4]), x) : pass_on(x);
	default:
		return serve_descriptor(x);
	}
}
