/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * libscc: use sealed modules, or SCCs, from an application. Link with `pkg-config --libs scc`.
 *
 * Functions that return an int return 0, or a negative errno that scc_strerror() explains.
 */
#ifndef SCC_H
#define SCC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SCC_MAX_PARAMS	8
#define SCC_MAX_SIZE	(64 << 20)	/* of one parameter */
#define SCC_MAX_MESSAGE	4096

#define SCC_IN		1		/* the module gets a copy */
#define SCC_OUT		2		/* it fills a buffer of its own, which is copied back */
#define SCC_IN_OUT	(SCC_IN | SCC_OUT)
#define SCC_SHARED	4		/* it uses this very memory, which must be whole pages */

struct scc_param {
	void *data;
	size_t size;			/* of an output, this becomes what the module has written */
	unsigned int way;		/* as its entry point declares */
};

/*
 * Answers the module's scc_call(). @message has room for SCC_MAX_MESSAGE bytes, and
 * holds @size of them, both before and after. It must not invoke the same module.
 */
typedef long scc_handler(void *cookie, unsigned long request, void *message, size_t *size);

/* Any of these may be 0. */
struct scc_options {
	scc_handler *handler;
	void *cookie;
	unsigned int share;		/* the most pages to keep in the inner domain; at least 4 */
	unsigned int timeout_ms;	/* of CPU time in each invocation; 10 seconds by default */
};

struct scc_stats {
	unsigned long long resident;	/* pages in the inner domain now */
	unsigned long long loads;
	unsigned long long writes;	/* evictions of dirty pages */
	unsigned long long drops;	/* and of clean ones */
};

struct scc;

/* Makes a new instance of the module in the file @path. @options may be NULL. */
int scc_register(const char *path, const struct scc_options *options, struct scc **scc);

/*
 * Runs an entry point, and stores what that returns in @result, which may be NULL.
 * Threads take turns. If the module crashes or times out, it can only be unregistered.
 */
int scc_invoke(struct scc *scc, const char *entry, struct scc_param *params, unsigned int count,
	       long *result);

int scc_get_stats(struct scc *scc, struct scc_stats *stats);

/*
 * Wipes the module. No thread may be using it. @scc may be NULL. After a fork both
 * processes have the same instance, until each has unregistered, exited or called exec.
 */
void scc_unregister(struct scc *scc);

const char *scc_strerror(int error);

#ifdef __cplusplus
}
#endif

#endif /* SCC_H */
