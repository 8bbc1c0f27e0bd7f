// SPDX-License-Identifier: GPL-2.0-only
/* Follows paths as the target would: no link and no ".." leads out of the root. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "protect.h"

#define MAX_LINKS	40

/* Returns it as a struct place wants it: absolute, with no slash at the end. */
const char *sysroot_open(const char *path)
{
	char *root = realpath(text("%s/.", path), NULL);

	if (!root)
		die("the sysroot %s: %s", path, strerror(errno));
	return strcmp(root, "/") ? root : "";
}

/* Neither @folder nor @name is a link, and the root is empty. */
static const char *step(const char *folder, const char *name)
{
	if (!strcmp(name, "..") && *folder)
		return text("%.*s", (int)(base_name(folder) - folder - 1), folder);
	return strcmp(name, ".") && strcmp(name, "..") ? text("%s/%s", folder, name) : folder;
}

/* Takes the links out of a path. If it leads nowhere, errno says why. */
bool place_resolve(struct place *place)
{
	const char *done = "", *rest = place->path;
	int links = 0;

	while (*(rest += strspn(rest, "/"))) {
		const char *name = text("%.*s", (int)strcspn(rest, "/"), rest);
		char target[PATH_MAX] = "";

		rest += strlen(name);
		if (readlink(text("%s%s/%s", place->root, done, name), target,
			     sizeof(target) - 1) < 0) {
			if (errno != EINVAL)
				return false;
			done = step(done, name);
			continue;
		}
		if (++links > MAX_LINKS) {
			errno = ELOOP;
			return false;
		}
		done = *target == '/' ? "" : done;
		rest = text("%s/%s", target, rest);
	}
	place->path = *done ? done : "/";
	return true;
}

/* A file that the user names belongs to the sysroot if its folder does. */
struct place place_of_argument(const char *root, const char *path)
{
	char *folder = realpath(folder_name(path), NULL);
	struct place place = { .root = "" };

	if (folder)
		place.path = text("%s/%s", folder, base_name(path));
	if (folder && !strncmp(place.path, text("%s/", root), strlen(root) + 1))
		place = (struct place) { root, place.path + strlen(root) };
	if (!folder || !place_resolve(&place))
		die("%s: %s", path, strerror(errno));
	return place;
}
