// SPDX-License-Identifier: GPL-2.0-only
/* Usage: subject SCENE [ARGUMENT...] */
#include <sys/wait.h>

#include "subject.h"

void *map(size_t size, int flags, int fd)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    flags | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);

	require(memory != MAP_FAILED);
	return memory;
}

void fill(void *memory, size_t size, uint64_t salt)
{
	for (size_t i = 0; i < size / sizeof(salt); i++)
		((uint64_t *)memory)[i] = salt << 32 | i;
}

int holds(const void *memory, size_t size, uint64_t salt)
{
	for (size_t i = 0; i < size / sizeof(salt); i++)
		if (((const uint64_t *)memory)[i] != (salt << 32 | i))
			return 0;
	return 1;
}

int status_of(pid_t child)
{
	int status;

	require(child > 0 && waitpid(child, &status, 0) == child);
	return status;
}

int main(int argc, char **argv)
{
	static const struct scene *const tables[] = {
		io_scenes, memory_scenes, signal_scenes, task_scenes, puppet_scenes, NULL
	};

	require(argc > 1);
	for (const struct scene *const *table = tables; *table; table++) {
		for (const struct scene *scene = *table; scene->name; scene++) {
			if (!strcmp(scene->name, argv[1])) {
				scene->play(argv + 2);
				return EXIT_SUCCESS;
			}
		}
	}
	fprintf(stderr, "# there is no scene named %s\n", argv[1]);
	return EXIT_FAILURE;
}
