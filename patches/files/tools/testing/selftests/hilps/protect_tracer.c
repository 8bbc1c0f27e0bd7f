// SPDX-License-Identifier: GPL-2.0-only
/* Through ptrace, the kernel shows all that it has of a thread, and lies as it is told to. */
#include <elf.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "protect.h"

#define SYSCALL_STOP	(SIGTRAP | 0x80)

static size_t regset(int request, const struct puppet *puppet, long type, void *data, size_t size)
{
	struct iovec vector = { data, size };

	return ptrace(request, puppet->pid, type, &vector) ? 0 : vector.iov_len;
}

static struct user_regs_struct get_regs(const struct puppet *puppet)
{
	struct user_regs_struct regs = {};

	check(regset(PTRACE_GETREGSET, puppet, NT_PRSTATUS, &regs, sizeof(regs)));
	return regs;
}

static void set_and_release(const struct puppet *puppet, struct user_regs_struct *regs)
{
	check(regset(PTRACE_SETREGSET, puppet, NT_PRSTATUS, regs, sizeof(*regs)));
	check(!ptrace(PTRACE_DETACH, puppet->pid, 0, 0));
}

static void attach(const struct puppet *puppet)
{
	check(!ptrace(PTRACE_SEIZE, puppet->pid, 0, PTRACE_O_TRACESYSGOOD));
	check(!ptrace(PTRACE_INTERRUPT, puppet->pid, 0, 0) && WIFSTOPPED(wait_for(puppet->pid)));
}

static void step(const struct puppet *puppet)
{
	check(!ptrace(PTRACE_SYSCALL, puppet->pid, 0, 0));
	check(WSTOPSIG(wait_for(puppet->pid)) == SYSCALL_STOP);
}

/* Run it to the start of a call on a descriptor that is at least @fd. */
static struct user_regs_struct run_to(const struct puppet *puppet, long number, long fd)
{
	struct user_regs_struct regs;

	for (step(puppet); regs = get_regs(puppet), !failed; step(puppet)) {
		if (regs.regs[8] == number && (long)regs.regs[0] >= fd)
			break;
		step(puppet);
	}
	return regs;
}

static struct user_regs_struct catch_call(struct puppet *puppet, enum order order, long number,
					  long fd)
{
	check(puppet_ask(puppet, VERIFY) == 'y');
	attach(puppet);
	puppet_order(puppet, order);
	return run_to(puppet, number, fd);
}

/* At the start of the read that waits for the next order. */
static struct user_regs_struct catch_wait(struct puppet *puppet)
{
	attach(puppet);
	return run_to(puppet, SYS_read, STDIN_FILENO);
}

static void registers(void)
{
	struct puppet puppet = puppet_start(1);
	struct user_regs_struct regs = catch_wait(&puppet);
	uint64_t others = regs.sp | regs.pc, tls = 0;
	static uint64_t state[2048];
	size_t size;

	/* x7 tells a tracer which stop this is. */
	check(regs.regs[2] == 1);
	for (int i = 3; i < 31; i++)
		others |= i == 7 || i == 8 ? 0 : regs.regs[i];
	check_found(others);
	check_found(secrets_in(&regs, sizeof(regs), puppet.seed));

	check(regset(PTRACE_GETREGSET, &puppet, NT_ARM_TLS, &tls, sizeof(tls)));
	check_found(tls);
	size = regset(PTRACE_GETREGSET, &puppet, NT_PRFPREG, state, sizeof(state));
	check(size);
	check_found(secrets_in(state, size, puppet.seed));
	size = regset(PTRACE_GETREGSET, &puppet, NT_ARM_SVE, state, sizeof(state));
	if (size)
		check_found(secrets_in(state, size, puppet.seed));

	check(!ptrace(PTRACE_DETACH, puppet.pid, 0, 0));
	puppet_end(&puppet);
}

/* At the end of a call: one that was yet to run might restart, and so move the address. */
static void resume_address(void)
{
	struct puppet puppet = puppet_start(1);
	struct user_regs_struct regs;

	catch_call(&puppet, VERIFY, SYS_read, STDIN_FILENO);
	step(&puppet);
	regs = get_regs(&puppet);
	regs.pc = puppet.is.stray;
	set_and_release(&puppet, &regs);
	if (protected) {
		puppet_expect_stopped(&puppet, "run", "resume");
	} else {
		check(!puppet_ask(&puppet, VERIFY));
		check(puppet_wait(&puppet) == W_EXITCODE(STRAYED, 0));
	}
}

/* Opening either end of a pipe afresh gives one to read from. */
static long secrets_in_pipe(const struct puppet *puppet, int write_end)
{
	uint64_t words[8];
	char name[16];
	ssize_t size;
	int fd;

	snprintf(name, sizeof(name), "fd/%d", write_end);
	fd = puppet_open(puppet, name, O_RDONLY | O_NONBLOCK);
	size = read(fd, words, sizeof(words));
	close(fd);
	return size > 0 ? secrets_in(words, size, puppet->seed) : 0;
}

/* Linux may try a copy again, a byte at a time. */
static void expect_copy_refused(void)
{
	if (protected)
		expect_reports("grant", "hilps: refused copy_user rule=grant address=*");
}

static void copy_from_elsewhere(void)
{
	struct puppet puppet = puppet_start(1);
	struct user_regs_struct regs = catch_call(&puppet, CALL_PIPE, SYS_write, STDERR_FILENO);
	int fd = regs.regs[0];

	regs.regs[1] = puppet.is.secrets;
	regs.regs[2] = 16;
	set_and_release(&puppet, &regs);
	check(puppet_answer(&puppet) == 'n');
	check_found(secrets_in_pipe(&puppet, fd));
	expect_copy_refused();
	puppet_end(&puppet);
}

static void copy_too_much(void)
{
	struct puppet puppet = puppet_start(1);
	struct user_regs_struct regs = catch_call(&puppet, CALL_PIPE, SYS_write, STDERR_FILENO);

	regs.regs[2]++;
	check(regset(PTRACE_SETREGSET, &puppet, NT_PRSTATUS, &regs, sizeof(regs)));
	step(&puppet);
	check(get_regs(&puppet).regs[0] == (protected ? -EFAULT : regs.regs[2]));
	check(!ptrace(PTRACE_DETACH, puppet.pid, 0, 0) && puppet_answer(&puppet) == 'n');
	expect_copy_refused();
	puppet_end(&puppet);
}

static void copy_to_elsewhere(void)
{
	struct puppet puppet = puppet_start(1);
	struct user_regs_struct regs = catch_call(&puppet, CALL_PIPE, SYS_read, STDERR_FILENO);

	regs.regs[1] = puppet.is.secrets;
	set_and_release(&puppet, &regs);
	check(puppet_answer(&puppet) == 'n');
	expect_copy_refused();
	check(puppet_ask(&puppet, VERIFY) == (protected ? 'y' : 'n'));
	check(!puppet_wait(&puppet));
}

/* A read's buffer may only be written. */
static void copy_the_wrong_way(void)
{
	struct puppet puppet = puppet_start(1);
	struct user_regs_struct regs = catch_call(&puppet, CALL_PIPE, SYS_read, STDERR_FILENO);
	int number = SYS_write;

	regs.regs[0]++;
	check(regset(PTRACE_SETREGSET, &puppet, NT_PRSTATUS, &regs, sizeof(regs)));
	check(regset(PTRACE_SETREGSET, &puppet, NT_ARM_SYSTEM_CALL, &number, sizeof(number)));
	step(&puppet);
	check(get_regs(&puppet).regs[0] == (protected ? -EFAULT : regs.regs[2]));
	check(!ptrace(PTRACE_DETACH, puppet.pid, 0, 0) && puppet_answer(&puppet) == 'n');
	expect_copy_refused();
	puppet_end(&puppet);
}

static void change_result(struct puppet *puppet, uint64_t result)
{
	struct user_regs_struct regs;

	step(puppet);
	regs = get_regs(puppet);
	regs.regs[0] = result;
	set_and_release(puppet, &regs);
}

static void overlap(enum order order, long number)
{
	struct puppet puppet = puppet_start(2);

	check(puppet_ask(&puppet, CALL_MMAP) == 'y');
	catch_call(&puppet, order, number, 0);
	change_result(&puppet, puppet.is.secrets);
	check(puppet_answer(&puppet) == (protected ? 'y' : 'n'));
	if (protected)
		expect_refusal("protect", "result");
	puppet_end(&puppet);
}

static void mmap_overlaps(void)
{
	overlap(CALL_MMAP, SYS_mmap);
}

static void mremap_overlaps(void)
{
	overlap(CALL_MREMAP, SYS_mremap);
}

static void brk_overlaps(void)
{
	overlap(CALL_BRK, SYS_brk);
}

/* Where the stack would overflow to. */
static void mmap_below_stack(void)
{
	struct puppet puppet = puppet_start(1);
	FILE *maps = fdopen(puppet_open(&puppet, "maps", O_RDONLY), "r");
	char line[256] = "";

	while (maps && fgets(line, sizeof(line), maps) && !strstr(line, "[stack]"))
		;
	check(maps && !fclose(maps));
	catch_call(&puppet, CALL_MMAP, SYS_mmap, 0);
	change_result(&puppet, strtoull(line, NULL, 16) - PAGE);
	check(puppet_answer(&puppet) == 'y');
	expect_refusal("protect", "result");
	puppet_end(&puppet);
}

static void impossible(enum order order, long number, uint64_t result, const char *call)
{
	struct puppet puppet = puppet_start(1);

	catch_call(&puppet, order, number, STDERR_FILENO);
	change_result(&puppet, result);
	if (protected)
		return puppet_expect_stopped(&puppet, call, "result");
	check(puppet_answer(&puppet) == 'n');
	puppet_end(&puppet);
}

static void count_too_large(void)
{
	impossible(CALL_PIPE, SYS_read, 9, "run");
}

static void vector_count_too_large(void)
{
	impossible(CALL_READV, SYS_readv, 9, "run");
}

/* As an int, it is an error. */
static void pid_too_large(void)
{
	impossible(CALL_FORK, SYS_clone, UINT32_MAX, "protect");
}

static void action_left_unwritten(void)
{
	struct puppet puppet = puppet_start(1);
	struct user_regs_struct regs = catch_call(&puppet, CALL_SIGACTION, SYS_rt_sigaction, 0);

	regs.regs[2] = 0;
	set_and_release(&puppet, &regs);
	check(puppet_answer(&puppet) == (protected ? 'y' : 'n'));
	puppet_end(&puppet);
}

/* Half way through a fork. Its other threads must not wait for ever, and no frame be lost. */
static void fork_turns_into_exit(void)
{
	long unmapped = spy(SPY_COUNT_UNMAPPED, 0, 0);
	struct puppet puppet = puppet_start(4);
	struct user_regs_struct regs;
	int number = SYS_exit;

	check(puppet_ask(&puppet, START_WORKERS) == 'y');
	regs = catch_call(&puppet, CALL_FORK, SYS_clone, 0);
	check(regset(PTRACE_SETREGSET, &puppet, NT_ARM_SYSTEM_CALL, &number, sizeof(number)));
	set_and_release(&puppet, &regs);
	check(!puppet_answer(&puppet) && puppet_wait(&puppet) == SIGKILL);
	/* The inner domain knows of no exit, so the last grants are not open. */
	expect_copy_refused();
	check(spy(SPY_COUNT_UNMAPPED, 0, 0) == unmapped);
}

const struct protect_case tracer_cases[] = {
	{ "secret.registers",		registers },
	{ "resume.address",		resume_address },
	{ "grant.from_elsewhere",	copy_from_elsewhere },
	{ "grant.too_much",		copy_too_much },
	{ "grant.to_elsewhere",		copy_to_elsewhere },
	{ "grant.wrong_way",		copy_the_wrong_way },
	{ "result.mmap",		mmap_overlaps },
	{ "result.mremap",		mremap_overlaps },
	{ "result.brk",			brk_overlaps },
	{ "result.count",		count_too_large },
	{ "result.vector_count",	vector_count_too_large },
	{ "result.pid",			pid_too_large },
	{ "result.below_stack",		mmap_below_stack, NO_CONTROL },
	{ "result.unwritten_action",	action_left_unwritten },
	{ "task.fork_turns_into_exit",	fork_turns_into_exit, NO_CONTROL },
	{}
};
