// SPDX-License-Identifier: GPL-2.0-only
/* Finds a library in the order in which glibc's interpreter would. */
#include <string.h>

#include "protect.h"

static const char * const standard_folders[] = {
	"/lib/aarch64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/lib64", "/usr/lib64", "/lib",
	"/usr/lib", "/usr/local/lib/aarch64-linux-gnu", "/usr/local/lib64", "/usr/local/lib",
};

/* @place has been resolved. The caller looks at ->elf.fault. */
struct member *member_read(struct place place)
{
	struct member *member = allocate(sizeof(*member));
	struct buffer content;

	member->place = place;
	member->path = text("%s%s", place.root, place.path);
	content = read_file(member->path);
	elf_read(&member->elf, content.bytes, content.size);
	return member;
}

/* What follows $ORIGIN, if the path starts with that */
static const char *after_origin(const char *path)
{
	static const char * const spellings[] = { "$ORIGIN/", "${ORIGIN}/" };

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		if (!strncmp(path, spellings[i], strlen(spellings[i])))
			return path + strlen(spellings[i]);
	return NULL;
}

/* $ORIGIN is the folder of @owner, which may lie outside the sysroot. */
static struct member *try_path(const char *root, const struct member *owner, const char *path)
{
	struct place place = { root, path };
	struct member *member;

	if (after_origin(path)) {
		place.root = owner->place.root;
		place.path = text("%s%s", folder_name(owner->place.path), after_origin(path));
	}
	if (!place_resolve(&place))
		return NULL;
	member = member_read(place);
	return member->elf.is_foreign ? NULL : member;
}

/* @folders has colons between them, and may be NULL. */
static struct member *try_folders(const char *root, const struct member *owner,
				  const char *folders, const char *name)
{
	char *rest = folders ? text("%s", folders) : NULL;
	struct member *member = NULL;

	while (rest && !member)
		member = try_path(root, owner, text("%s/%s", strsep(&rest, ":"), name));
	return member;
}

static const char *run_path(const struct member *member)
{
	return elf_string(&member->elf, DT_RUNPATH, 0);
}

/* DT_RPATH is inherited, but counts only where there is no DT_RUNPATH. */
static struct member *try_rpaths(const char *root, const struct member *user, const char *name)
{
	struct member *member = NULL;

	if (run_path(user))
		return NULL;
	for (; user && !member; user = user->needed_by)
		if (!run_path(user))
			member = try_folders(root, user, elf_string(&user->elf, DT_RPATH, 0), name);
	return member;
}

/* Returns NULL if there is none for arm64. */
struct member *search(const struct options *options, const struct member *user, const char *name)
{
	const char *root = options->sysroot;
	struct member *member;

	if (strchr(name, '/'))
		return try_path(root, user, name);

	member = try_rpaths(root, user, name);
	for (const char **folder = options->folders; *folder && !member; folder++)
		member = try_folders(root, user, *folder, name);
	if (!member)
		member = try_folders(root, user, run_path(user), name);
	for (size_t i = 0; i < ARRAY_SIZE(standard_folders) && !member; i++)
		member = try_folders(root, user, standard_folders[i], name);
	return member;
}
