// SPDX-License-Identifier: GPL-2.0-only
/* Start the subject, and talk to it. */
#include <signal.h>
#include <sys/random.h>

#include "protect.h"

#define PAGEMAP_PRESENT	(1ULL << 63)
#define PAGEMAP_PFN	((1ULL << 55) - 1)

bool protected;

/* If the exec fails, the exit status is its error. A descriptor may be -1. */
pid_t launch(const char *program, char *const *args, int input, int output)
{
	char *argv[8] = { (char *)program };
	pid_t pid;

	for (int i = 0; args[i]; i++)
		argv[i + 1] = args[i];
	fflush(stdout);
	pid = fork();
	if (!pid) {
		dup2(input, STDIN_FILENO);
		dup2(output, STDOUT_FILENO);
		execv(program, argv);
		_exit(errno);
	}
	check(pid > 0);
	return pid;
}

pid_t launch_subject(char *const *args, int input, int output)
{
	return launch(protected ? PROTECTED : PLAIN, args, input, output);
}

int wait_for(pid_t pid)
{
	int status = -1;

	check(waitpid(pid, &status, 0) == pid);
	return status;
}

/* It uses its first page once more after it has answered, and a case must not race with that. */
static void await_rest(const struct puppet *puppet)
{
	char path[32], stat[256];

	snprintf(path, sizeof(path), "/proc/%d/stat", puppet->pid);
	while (read_file(path, stat, sizeof(stat)) &&
	       (strstr(stat, ") R ") || strstr(stat, ") D ")))
		usleep(1000);
}

struct puppet puppet_start(size_t pages)
{
	struct puppet puppet = { .size = pages * PAGE };
	int orders[2] = {}, answers[2] = {};
	char seed[24], count[24];

	check(getrandom(&puppet.seed, sizeof(puppet.seed), 0) == sizeof(puppet.seed));
	snprintf(seed, sizeof(seed), "%#lx", puppet.seed);
	snprintf(count, sizeof(count), "%zu", pages);
	check(!pipe2(orders, O_CLOEXEC) && !pipe2(answers, O_CLOEXEC));
	puppet.pid = launch_subject((char *[]){ "puppet", seed, count, NULL },
				    orders[0], answers[1]);
	puppet.orders = orders[1];
	puppet.answers = answers[0];
	close(orders[0]);
	close(answers[1]);
	check(read(puppet.answers, &puppet.is, sizeof(puppet.is)) == sizeof(puppet.is));
	await_rest(&puppet);
	return puppet;
}

void puppet_order(const struct puppet *puppet, enum order order)
{
	char byte = order;

	check(write(puppet->orders, &byte, 1) == 1 || errno == EPIPE);
}

/* 0 if it has died. */
int puppet_answer(const struct puppet *puppet)
{
	char byte;

	return read(puppet->answers, &byte, 1) == 1 ? byte : 0;
}

int puppet_ask(const struct puppet *puppet, enum order order)
{
	int answer;

	puppet_order(puppet, order);
	answer = puppet_answer(puppet);
	await_rest(puppet);
	return answer;
}

/* It exits at the end of its orders. */
int puppet_wait(struct puppet *puppet)
{
	close(puppet->orders);
	close(puppet->answers);
	return wait_for(puppet->pid);
}

/* It must have come through unharmed. */
void puppet_end(struct puppet *puppet)
{
	check(puppet_ask(puppet, VERIFY) == 'y');
	check(!puppet_wait(puppet));
}

void puppet_expect_stopped(struct puppet *puppet, const char *call, const char *rule)
{
	check(!puppet_ask(puppet, VERIFY));
	check(puppet_wait(puppet) == SIGKILL);
	expect_refusal(call, rule);
}

int puppet_open(const struct puppet *puppet, const char *name, int flags)
{
	char path[64];
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/%s", puppet->pid, name);
	fd = open(path, flags | O_CLOEXEC);
	check(fd >= 0);
	return fd;
}

/* The frame that holds a page of its secrets, or 0. */
uint64_t puppet_pfn(const struct puppet *puppet, size_t page)
{
	int fd = puppet_open(puppet, "pagemap", O_RDONLY);
	uint64_t entry = 0, index = puppet->is.secrets / PAGE + page;

	check(pread(fd, &entry, sizeof(entry), index * sizeof(entry)) > 0);
	close(fd);
	return entry & PAGEMAP_PRESENT ? entry & PAGEMAP_PFN : 0;
}
