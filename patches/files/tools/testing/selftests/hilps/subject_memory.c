// SPDX-License-Identifier: GPL-2.0-only
/* Scenes with each kind of mapping. */
#include <fcntl.h>
#include <pthread.h>

#include "subject.h"

#define SIZE	(16 * PAGE)

static int is_zero(const char *memory, size_t size)
{
	return !memory[0] && !memcmp(memory, memory + 1, size - 1);
}

static int filled_file(uint64_t salt)
{
	static char content[SIZE];
	int fd = open(".", O_TMPFILE | O_RDWR, 0600);

	fill(content, SIZE, salt);
	require(write(fd, content, SIZE) == SIZE);
	return fd;
}

static int file_holds(int fd, uint64_t salt)
{
	static char content[SIZE];

	return pread(fd, content, SIZE, 0) == SIZE && holds(content, SIZE, salt);
}

static void anonymous(char **args)
{
	char *memory = map(SIZE, MAP_PRIVATE, -1);

	require(is_zero(memory, SIZE));
	fill(memory, SIZE, 1);
	require(!mprotect(memory, SIZE, PROT_NONE) && !mprotect(memory, SIZE, PROT_READ));
	require(holds(memory, SIZE, 1));
	require(!madvise(memory + PAGE, PAGE, MADV_DONTNEED));
	require(holds(memory, PAGE, 1) && is_zero(memory + PAGE, PAGE));
	require(mmap(memory, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
		memory);
	require(is_zero(memory, PAGE));
	require(!munmap(memory, SIZE));
}

static void remap(char **args)
{
	char *from = map(SIZE, MAP_PRIVATE, -1), *to = map(2 * SIZE, MAP_PRIVATE, -1);

	fill(from, SIZE, 1);
	fill(to, 2 * SIZE, 2);
	require(mremap(from, SIZE, 2 * SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to);
	require(holds(to, SIZE, 1) && is_zero(to + SIZE, SIZE));
	require(mremap(to, 2 * SIZE, PAGE, 0) == to);
	to = mremap(to, PAGE, 1024 * SIZE, MREMAP_MAYMOVE);
	require(to != MAP_FAILED && holds(to, PAGE, 1) && is_zero(to + PAGE, SIZE));
}

static void heap(char **args)
{
	char *start = sbrk(2 * SIZE);

	require(start != (void *)-1);
	fill(start, 2 * SIZE, 1);
	require(!brk(start + PAGE) && !brk(start + 2 * SIZE));
	require(holds(start, PAGE, 1) && is_zero(start + SIZE, SIZE));
}

static void private_file(char **args)
{
	int fd = filled_file(1);
	char *memory = map(SIZE, MAP_PRIVATE, fd);
	char *read_only = mmap(NULL, SIZE, PROT_READ, MAP_PRIVATE, fd, 0);

	require(holds(memory, SIZE, 1));
	fill(memory, SIZE, 2);
	require(holds(memory, SIZE, 2) && holds(read_only, SIZE, 1) && file_holds(fd, 1));
}

static void shared_file(char **args)
{
	int fd = filled_file(1);
	char *memory = map(SIZE, MAP_SHARED, fd);

	require(holds(memory, SIZE, 1));
	fill(memory, SIZE, 2);
	require(!msync(memory, SIZE, MS_SYNC) && file_holds(fd, 2));
	require(pread(filled_file(3), memory, SIZE, 0) == SIZE && file_holds(fd, 3));
}

static void shared_with_child(char **args)
{
	char *memory = map(SIZE, MAP_SHARED, -1);
	pid_t child;

	fill(memory, SIZE, 1);
	child = fork();
	if (!child) {
		require(holds(memory, SIZE, 1));
		fill(memory, SIZE, 2);
		_exit(0);
	}
	require(!status_of(child) && holds(memory, SIZE, 2));
}

static void shared_zero_page(char **args)
{
	char *memory = mmap(NULL, SIZE, PROT_READ, MAP_SHARED, open("/dev/zero", O_RDONLY), 0);

	require(memory != MAP_FAILED && is_zero(memory, SIZE));
}

static void generated_code(char **args)
{
	static const uint32_t return_7[] = { 0x528000e0, 0xd65f03c0 };
	char *memory = map(PAGE, MAP_PRIVATE, -1);

	memcpy(memory, return_7, sizeof(return_7));
	__builtin___clear_cache(memory, memory + sizeof(return_7));
	require(!mprotect(memory, PAGE, PROT_READ | PROT_EXEC));
	require(((int (*)(void))memory)() == 7);
}

/* The kernel could change either. */
static void no_foreign_code(char **args)
{
	int fd = filled_file(1);

	require(mmap(NULL, PAGE, PROT_EXEC, MAP_PRIVATE, fd, 0) == MAP_FAILED && errno == EACCES);
	require(mprotect(map(PAGE, MAP_SHARED, -1), PAGE, PROT_EXEC) && errno == EACCES);
}

/* The argument is in MiB. */
static void large(char **args)
{
	size_t size = strtoul(args[0] ?: "8", NULL, 0) << 20;
	char *memory = map(size, MAP_PRIVATE, -1);

	fill(memory, size, 1);
	require(holds(memory, size, 1));
}

static void failed_calls(char **args)
{
	char *memory = map(PAGE, MAP_PRIVATE, -1);
	int fd = open("/dev/zero", O_WRONLY);

	fill(memory, PAGE, 1);
	require(!mlock(memory, PAGE) && madvise(memory, PAGE, MADV_DONTNEED) && errno == EINVAL);
	require(mmap(memory, PAGE, PROT_READ, MAP_PRIVATE | MAP_FIXED, -1, 0) == MAP_FAILED);
	require(errno == EBADF);
	require(mmap(memory, PAGE, PROT_READ, MAP_PRIVATE | MAP_FIXED, fd, 0) == MAP_FAILED);
	require(errno == EACCES && holds(memory, PAGE, 1));
}

static void *keep_reading(void *memory)
{
	for (;;)
		require(!*(volatile char *)memory);
}

static void replaced_under_a_reader(char **args)
{
	char *memory = map(PAGE, MAP_PRIVATE, -1);
	pthread_t reader;

	require(!pthread_create(&reader, NULL, keep_reading, memory));
	for (int i = 0; i < 100; i++) {
		require(mmap(memory, PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
			     -1, 0) == memory);
		require(mremap(map(PAGE, MAP_PRIVATE, -1), PAGE, PAGE,
			       MREMAP_MAYMOVE | MREMAP_FIXED, memory) == memory);
	}
}

const struct scene memory_scenes[] = {
	{ "failed_calls",	failed_calls },
	{ "replaced_under_a_reader", replaced_under_a_reader },
	{ "anonymous",		anonymous },
	{ "remap",		remap },
	{ "heap",		heap },
	{ "private_file",	private_file },
	{ "shared_file",	shared_file },
	{ "shared_with_child",	shared_with_child },
	{ "shared_zero_page",	shared_zero_page },
	{ "generated_code",	generated_code },
	{ "no_foreign_code",	no_foreign_code },
	{ "large",		large },
	{}
};
