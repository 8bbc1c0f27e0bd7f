// SPDX-License-Identifier: GPL-2.0-only
/*
 * user MODULE			uses each part of libscc on probe.c
 * user MODULE ENTRY		passes standard input through "seal" or "unseal"
 */
#include <errno.h>
#include <pthread.h>
#include <scc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../guest/check.h"

static const char *path;
static struct scc *scc;

static void start(struct scc_options options)
{
	int error;

	scc_unregister(scc);
	error = scc_register(path, &options, &scc);
	if (error) {
		fprintf(stderr, "%s\n", scc_strerror(error));
		_exit(2);
	}
}

static void parameters(void)
{
	static char shared[4096] __attribute__((__aligned__(4096)));
	char in[] = "input", both[] = "abcd", out[100];
	struct scc_param three[] = {
		{ in, sizeof(in), SCC_IN }, { both, 4, SCC_IN_OUT }, { shared, 4096, SCC_SHARED },
	};
	struct scc_param one = { out, sizeof(out), SCC_OUT };
	long result;

	check(!scc_invoke(scc, "shift", three, 3, &result) && result == 5);
	check(!strcmp(in, "input") && !strcmp(both, "aabc") && !strcmp(shared, "input"));
	check(!scc_invoke(scc, "seal_shared", &three[2], 1, &result) && !result);

	memset(out, 'o', sizeof(out));
	check(!scc_invoke(scc, "fail", &one, 1, &result) && result == -5);
	check(!one.size && *out == 'o');
	one.size = sizeof(out);
	check(!scc_invoke(scc, "write_nothing", &one, 1, NULL));
	check(one.size == sizeof(out) && !memcmp(out, (char [100]) {}, sizeof(out)));
	one.size = 99;
	check(!scc_invoke(scc, "random", &one, 1, NULL));
	check(memcmp(out, out + 32, 32) && memcmp(out + 91, (char [8]) {}, 8) && !out[99]);

	check(scc_invoke(scc, "missing", NULL, 0, NULL) == -ENOSYS);
	check(scc_invoke(scc, "count", &one, 1, NULL) == -EINVAL);
	check(scc_invoke(scc, "shift", three, SCC_MAX_PARAMS + 1, NULL) == -EINVAL);
	check(scc_invoke(scc, "overfill", &one, 1, NULL) == -ENOTRECOVERABLE);
	check(scc_invoke(scc, "count", NULL, 0, NULL) == -ESHUTDOWN);
}

static long pong(void *cookie, unsigned long request, void *message, size_t *size)
{
	check(request == 7 && *size == 4 && !memcmp(message, "ping", 4));
	check(scc_invoke(scc, "count", NULL, 0, NULL) == -EDEADLK);
	*size = sprintf(message, "%s", (char *)cookie);
	return 42;
}

static void handler(void)
{
	char out[8] = "";
	struct scc_param param = { out, sizeof(out), SCC_OUT };
	long result;

	start((struct scc_options){ pong, "pong, and more" });
	check(!scc_invoke(scc, "ask", &param, 1, &result) && result == 42);
	check(!strcmp(out, "pong, "));
	start((struct scc_options){});
	check(!scc_invoke(scc, "ask", &param, 1, &result) && result == -ENOSYS);
}

static void *count(void *unused)
{
	for (int i = 0; i < 500; i++)
		check(!scc_invoke(scc, "count", NULL, 0, NULL));
	return NULL;
}

static void threads_take_turns(void)
{
	pthread_t thread;
	long result;

	check(!pthread_create(&thread, NULL, count, NULL) && !count(NULL));
	check(!pthread_join(thread, NULL));
	check(!scc_invoke(scc, "count", NULL, 0, &result) && result == 1001);
}

/* A parameter's copy is paged like the rest. */
static void limits(void)
{
	static char out[64 * 4096];
	struct scc_stats stats;

	start((struct scc_options){ .share = 8 });
	check(!scc_invoke(scc, "write_nothing", &(struct scc_param){ out, sizeof(out), SCC_OUT }, 1,
			  NULL));
	check(!scc_get_stats(scc, &stats) && stats.resident == 8 && stats.writes >= 56);
	start((struct scc_options){ .timeout_ms = 20 });
	check(scc_invoke(scc, "spin", NULL, 0, NULL) == -ETIMEDOUT);
}

static int filter(const char *entry)
{
	char in[256], out[512];
	struct scc_param params[] = {
		{ in, fread(in, 1, sizeof(in), stdin), SCC_IN }, { out, sizeof(out), SCC_OUT },
	};
	long result;

	check(!scc_invoke(scc, entry, params, 2, &result));
	fwrite(out, 1, params[1].size, stdout);
	return result < 0;
}

int main(int argc, char **argv)
{
	path = argv[1];
	start((struct scc_options){});
	if (argc > 2)
		return filter(argv[2]);
	parameters();
	handler();
	threads_take_turns();
	limits();
	return 0;
}
