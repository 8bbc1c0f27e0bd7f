/* SPDX-License-Identifier: GPL-2.0-only */
/* What the two example applications share. Any failure ends the program, with a message. */
#ifndef COMMON_H
#define COMMON_H

#include <err.h>
#include <scc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define EXIT_USAGE	2
#define die(...)	errx(EXIT_FAILURE, __VA_ARGS__)

#define INVOKE(scc, entry, ...)	invoke(scc, entry, (struct scc_param []){ __VA_ARGS__ },	\
	sizeof((struct scc_param []){ __VA_ARGS__ }) / sizeof(struct scc_param))

uint64_t parse_number(const char *what, const char *word, uint64_t least, uint64_t most);
struct scc *must_register(const char *path);
long invoke(struct scc *scc, const char *entry, struct scc_param *params, unsigned int count);

int open_input(const char *path);
/* Less than @size only at the end. */
size_t read_fully(int fd, const char *path, void *to, size_t size);

/* There is one output. It appears whole, with mode 0600, or not at all. */
void output_begin(const char *path);
void output_write(const void *bytes, size_t size);
void output_commit(bool replace);

#endif /* COMMON_H */
