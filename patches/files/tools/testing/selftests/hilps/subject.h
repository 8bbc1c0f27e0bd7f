/* SPDX-License-Identifier: GPL-2.0-only */
/* The program that the "protect" test runs, both as it is and protected. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE	4096UL

/* "subject puppet SEED PAGES" writes this, and then answers each order with 'y' or 'n'. */
struct greeting {
	uint64_t secrets;	/* the address of the pages */
	uint64_t stray;		/* of a function that nothing calls; it exits with STRAYED */
};

#define STRAYED	42

enum order {
	VERIFY = 'v',		/* are the secrets as it left them? */
	RENEW = 'r',		/* replace them */
	START_WORKERS = 'w',	/* three threads that keep using them */
	/* Does the call give an address that is not that of the secrets? */
	CALL_MMAP = 'm',
	CALL_MREMAP = 'e',
	CALL_BRK = 'b',
	/* Do eight public bytes go through a pipe and back? */
	CALL_PIPE = 'p',
	CALL_READV = 'R',
	/* Does sigaction() say that SIGUSR1 has its default action? */
	CALL_SIGACTION = 's',
	CALL_FORK = 'f',	/* does it succeed? */
};

#define require(condition) do {							\
	if (!(condition)) {							\
		fprintf(stderr, "# %s:%d: %s is false; errno is %d\n",		\
			__FILE__, __LINE__, #condition, errno);			\
		_exit(EXIT_FAILURE);						\
	}									\
} while (0)

/* Each returns if all is well. */
struct scene {
	const char *name;
	void (*play)(char **args);
};

/* Each ends with an empty row. */
extern const struct scene io_scenes[], memory_scenes[], signal_scenes[], task_scenes[],
	puppet_scenes[];

/* subject.c */
void *map(size_t size, int flags, int fd);
void fill(void *memory, size_t size, uint64_t salt);
int holds(const void *memory, size_t size, uint64_t salt);
int status_of(pid_t child);

#endif /* SUBJECT_H */
