// SPDX-License-Identifier: GPL-2.0-only
/*
 * The system calls that a protected process can make, and what each grants. A row has the
 * name, the number, how many arguments the kernel sees, and then what they point at.
 */
#include "thread.h"

#define RW			(PROT_READ | PROT_WRITE)
#define IN(arg, size)		{ GRANT_BYTES, PROT_READ, arg, 0, size }
#define OUT(arg, size)		{ GRANT_BYTES, PROT_WRITE, arg, 0, size }
#define BOTH(arg, size)		{ GRANT_BYTES, RW, arg, 0, size }
#define INS(arg, count, size)	{ GRANT_BYTES, PROT_READ, arg, (count) + 1, size }
#define OUTS(arg, count, size)	{ GRANT_BYTES, PROT_WRITE, arg, (count) + 1, size }
#define BOTHS(arg, count, size)	{ GRANT_BYTES, RW, arg, (count) + 1, size }
#define STRING(arg)		{ GRANT_STRING, PROT_READ, arg }
#define STRINGS(arg)		{ GRANT_STRINGS, PROT_READ, arg }
#define GATHER(arg)		{ GRANT_VECTOR, PROT_READ, arg, (arg) + 2 }
#define SCATTER(arg)		{ GRANT_VECTOR, PROT_WRITE, arg, (arg) + 2 }
#define SIZED(arg, prot)	{ GRANT_SIZED, prot, arg, (arg) + 2 }
#define MESSAGE(arg, prot)	{ GRANT_MESSAGE, prot, arg }
#define FDS(arg)		{ GRANT_FDS, RW, arg, 1 }
#define MASK_PAIR(arg)		{ GRANT_MASK_PAIR, PROT_READ, arg }
#define RELEASED(arg)		{ GRANT_FUTEX, RW, arg, 0, 4 }
#define OLD_ACTION(arg)		{ GRANT_ACTION, PROT_WRITE, arg, 0, 32 }

#define ROW(args, ...)		{ .known = 1, .nr_args = args, __VA_ARGS__ }
#define CALL(name, nr, args, ...)	\
	[nr] = ROW(args, .pointers = { __VA_ARGS__ })
/* Its result counts what it did of the argument @count. */
#define COUNTED(name, nr, args, count, ...)	\
	[nr] = ROW(args, .bound = (count) + 1, .pointers = { __VA_ARGS__ })
/* The same, unless that argument is 0. */
#define QUERY(name, nr, args, count, ...)	\
	[nr] = ROW(args, .bound = (count) + 1, .pointers = { __VA_ARGS__ }, \
		   .enter = enter_size_query)
#define SPECIAL(name, nr, args, ...)	\
	[nr] = ROW(args, __VA_ARGS__)

/* Sizes of structures. */
#define STAT		128
#define STATX		256
#define STATFS		120
#define TIME		16
#define TIMER		32
#define RUSAGE		144
#define SIGINFO		128
#define SIGSET		8
#define LIMIT		16
#define EVENT		16
#define FLOCK		32
#define TERMIOS		36

static const struct syscall calls[] = {
	/* Files. */
	CALL(setxattr, 5, 5, STRING(0), STRING(1), INS(2, 3, 1)),
	CALL(lsetxattr, 6, 5, STRING(0), STRING(1), INS(2, 3, 1)),
	CALL(fsetxattr, 7, 5, STRING(1), INS(2, 3, 1)),
	QUERY(getxattr, 8, 4, 3, STRING(0), STRING(1), OUTS(2, 3, 1)),
	QUERY(lgetxattr, 9, 4, 3, STRING(0), STRING(1), OUTS(2, 3, 1)),
	QUERY(fgetxattr, 10, 4, 3, STRING(1), OUTS(2, 3, 1)),
	COUNTED(getcwd, 17, 2, 1, OUTS(0, 1, 1)),
	CALL(dup, 23, 1),
	CALL(dup3, 24, 3),
	CALL(flock, 32, 2),
	CALL(mknodat, 33, 4, STRING(1)),
	CALL(mkdirat, 34, 3, STRING(1)),
	CALL(unlinkat, 35, 3, STRING(1)),
	CALL(symlinkat, 36, 3, STRING(0), STRING(2)),
	CALL(linkat, 37, 5, STRING(1), STRING(3)),
	CALL(renameat, 38, 4, STRING(1), STRING(3)),
	CALL(statfs, 43, 2, STRING(0), OUT(1, STATFS)),
	CALL(fstatfs, 44, 2, OUT(1, STATFS)),
	CALL(truncate, 45, 2, STRING(0)),
	CALL(ftruncate, 46, 2),
	CALL(fallocate, 47, 4),
	CALL(faccessat, 48, 3, STRING(1)),
	CALL(chdir, 49, 1, STRING(0)),
	CALL(fchdir, 50, 1),
	CALL(chroot, 51, 1, STRING(0)),
	CALL(fchmod, 52, 2),
	CALL(fchmodat, 53, 3, STRING(1)),
	CALL(fchownat, 54, 5, STRING(1)),
	CALL(fchown, 55, 3),
	CALL(openat, 56, 4, STRING(1)),
	CALL(close, 57, 1),
	CALL(pipe2, 59, 2, OUT(0, 8)),
	COUNTED(getdents64, 61, 3, 2, OUTS(1, 2, 1)),
	CALL(lseek, 62, 3),
	COUNTED(read, 63, 3, 2, OUTS(1, 2, 1)),
	COUNTED(write, 64, 3, 2, INS(1, 2, 1)),
	CALL(readv, 65, 3, SCATTER(1)),
	CALL(writev, 66, 3, GATHER(1)),
	COUNTED(pread64, 67, 4, 2, OUTS(1, 2, 1)),
	COUNTED(pwrite64, 68, 4, 2, INS(1, 2, 1)),
	CALL(preadv, 69, 5, SCATTER(1)),
	CALL(pwritev, 70, 5, GATHER(1)),
	COUNTED(sendfile, 71, 4, 3, BOTH(2, 8)),
	COUNTED(splice, 76, 6, 4, BOTH(1, 8), BOTH(3, 8)),
	COUNTED(readlinkat, 78, 4, 3, STRING(1), OUTS(2, 3, 1)),
	CALL(newfstatat, 79, 4, STRING(1), OUT(2, STAT)),
	CALL(fstat, 80, 2, OUT(1, STAT)),
	CALL(sync, 81, 0),
	CALL(fsync, 82, 1),
	CALL(fdatasync, 83, 1),
	CALL(sync_file_range, 84, 4),
	CALL(utimensat, 88, 4, STRING(1), IN(2, 2 * TIME)),
	CALL(umask, 166, 1),
	CALL(readahead, 213, 3),
	CALL(fadvise64, 223, 4),
	CALL(syncfs, 267, 1),
	CALL(renameat2, 276, 5, STRING(1), STRING(3)),
	CALL(memfd_create, 279, 2, STRING(0)),
	COUNTED(copy_file_range, 285, 6, 4, BOTH(1, 8), BOTH(3, 8)),
	CALL(statx, 291, 5, STRING(1), OUT(4, STATX)),
	CALL(close_range, 436, 3),
	CALL(faccessat2, 439, 4, STRING(1)),

	/* Events. */
	CALL(eventfd2, 19, 2),
	CALL(epoll_create1, 20, 1),
	CALL(epoll_ctl, 21, 4, IN(3, EVENT)),
	COUNTED(epoll_pwait, 22, 6, 2, OUTS(1, 2, EVENT), IN(4, SIGSET)),
	CALL(inotify_init1, 26, 1),
	CALL(inotify_add_watch, 27, 3, STRING(1)),
	CALL(inotify_rm_watch, 28, 2),
	CALL(pselect6, 72, 6, FDS(1), FDS(2), FDS(3), BOTH(4, TIME), MASK_PAIR(5)),
	COUNTED(ppoll, 73, 5, 1, BOTHS(0, 1, 8), BOTH(2, TIME), IN(3, SIGSET)),
	CALL(signalfd4, 74, 4, IN(1, SIGSET)),
	CALL(timerfd_create, 85, 2),
	CALL(timerfd_settime, 86, 4, IN(2, TIMER), OUT(3, TIMER)),
	CALL(timerfd_gettime, 87, 2, OUT(1, TIMER)),

	/* Sockets. */
	CALL(socket, 198, 3),
	CALL(socketpair, 199, 4, OUT(3, 8)),
	CALL(bind, 200, 3, INS(1, 2, 1)),
	CALL(listen, 201, 2),
	CALL(accept, 202, 3, SIZED(1, PROT_WRITE)),
	CALL(connect, 203, 3, INS(1, 2, 1)),
	CALL(getsockname, 204, 3, SIZED(1, PROT_WRITE)),
	CALL(getpeername, 205, 3, SIZED(1, PROT_WRITE)),
	COUNTED(sendto, 206, 6, 2, INS(1, 2, 1), INS(4, 5, 1)),
	SPECIAL(recvfrom, 207, 6, .pointers = { OUTS(1, 2, 1), SIZED(4, PROT_WRITE) },
		.enter = enter_recvfrom),
	CALL(setsockopt, 208, 5, INS(3, 4, 1)),
	CALL(getsockopt, 209, 5, SIZED(3, PROT_WRITE)),
	CALL(shutdown, 210, 2),
	CALL(sendmsg, 211, 3, MESSAGE(1, PROT_READ)),
	SPECIAL(recvmsg, 212, 3, .pointers = { MESSAGE(1, PROT_WRITE) }, .enter = enter_recvmsg),
	CALL(accept4, 242, 4, SIZED(1, PROT_WRITE)),
	SPECIAL(sendmmsg, 269, 4, .pointers = { MESSAGE(1, PROT_READ) }, .enter = enter_sendmmsg),

	/* Time. */
	CALL(nanosleep, 101, 2, IN(0, TIME), OUT(1, TIME)),
	CALL(getitimer, 102, 2, OUT(1, TIMER)),
	CALL(setitimer, 103, 3, IN(1, TIMER), OUT(2, TIMER)),
	CALL(timer_create, 107, 3, IN(1, 64), OUT(2, 4)),
	CALL(timer_gettime, 108, 2, OUT(1, TIMER)),
	CALL(timer_getoverrun, 109, 1),
	CALL(timer_settime, 110, 4, IN(2, TIMER), OUT(3, TIMER)),
	CALL(timer_delete, 111, 1),
	CALL(clock_gettime, 113, 2, OUT(1, TIME)),
	CALL(clock_getres, 114, 2, OUT(1, TIME)),
	CALL(clock_nanosleep, 115, 4, IN(2, TIME), OUT(3, TIME)),
	CALL(times, 153, 1, OUT(0, 32)),
	CALL(gettimeofday, 169, 2, OUT(0, TIME), OUT(1, 8)),

	/* Signals. */
	CALL(kill, 129, 2),
	CALL(tkill, 130, 2),
	CALL(tgkill, 131, 3),
	SPECIAL(sigaltstack, 132, 2, .enter = enter_sigaltstack),
	CALL(rt_sigsuspend, 133, 2, IN(0, SIGSET)),
	SPECIAL(rt_sigaction, 134, 4, .pointers = { IN(1, 32), OLD_ACTION(2) },
		.enter = enter_sigaction),
	CALL(rt_sigprocmask, 135, 4, IN(1, SIGSET), OUT(2, SIGSET)),
	CALL(rt_sigpending, 136, 2, OUT(0, SIGSET)),
	CALL(rt_sigtimedwait, 137, 4, IN(0, SIGSET), OUT(1, SIGINFO), IN(2, TIME)),
	CALL(rt_sigqueueinfo, 138, 3, IN(2, SIGINFO)),
	SPECIAL(rt_sigreturn, 139, 0, .enter = enter_sigreturn),

	/* Processes. */
	SPECIAL(exit, 93, 1, .enter = enter_exit),
	SPECIAL(exit_group, 94, 1, .enter = enter_exit),
	CALL(waitid, 95, 5, OUT(2, SIGINFO), OUT(4, RUSAGE)),
	SPECIAL(set_tid_address, 96, 1, .enter = enter_tid_address),
	SPECIAL(set_robust_list, 99, 2, .enter = enter_robust_list),
	CALL(sched_setparam, 118, 2, IN(1, 4)),
	CALL(sched_setscheduler, 119, 3, IN(2, 4)),
	CALL(sched_getscheduler, 120, 1),
	CALL(sched_getparam, 121, 2, OUT(1, 4)),
	CALL(sched_setaffinity, 122, 3, INS(2, 1, 1)),
	COUNTED(sched_getaffinity, 123, 3, 1, OUTS(2, 1, 1)),
	CALL(sched_yield, 124, 0),
	CALL(sched_get_priority_max, 125, 1),
	CALL(sched_get_priority_min, 126, 1),
	CALL(setpriority, 140, 3),
	CALL(getpriority, 141, 2),
	CALL(setpgid, 154, 2),
	CALL(getpgid, 155, 1),
	CALL(getsid, 156, 1),
	CALL(setsid, 157, 0),
	CALL(uname, 160, 1, OUT(0, 390)),
	CALL(getrlimit, 163, 2, OUT(1, LIMIT)),
	CALL(setrlimit, 164, 2, IN(1, LIMIT)),
	CALL(getrusage, 165, 2, OUT(1, RUSAGE)),
	CALL(getcpu, 168, 2, OUT(0, 4), OUT(1, 4)),
	CALL(getpid, 172, 0),
	CALL(getppid, 173, 0),
	CALL(gettid, 178, 0),
	CALL(sysinfo, 179, 1, OUT(0, 112)),
	SPECIAL(clone, 220, 1, .enter = enter_clone, .prepare = prepare_clone,
		.finish = finish_clone),
	SPECIAL(execve, 221, 3, .only_fails = 1, .pointers = { STRING(0), STRINGS(1), STRINGS(2) }),
	CALL(wait4, 260, 4, OUT(1, 4), OUT(3, RUSAGE)),
	CALL(prlimit64, 261, 4, IN(2, LIMIT), OUT(3, LIMIT)),
	SPECIAL(getrandom, 278, 3, .enter = enter_getrandom),
	SPECIAL(execveat, 281, 5, .only_fails = 1,
		.pointers = { STRING(1), STRINGS(2), STRINGS(3) }),

	/* Credentials. */
	CALL(capget, 90, 2, BOTH(0, 8), OUT(1, 24)),
	CALL(capset, 91, 2, BOTH(0, 8), IN(1, 24)),
	CALL(setregid, 143, 2),
	CALL(setgid, 144, 1),
	CALL(setreuid, 145, 2),
	CALL(setuid, 146, 1),
	CALL(setresuid, 147, 3),
	CALL(getresuid, 148, 3, OUT(0, 4), OUT(1, 4), OUT(2, 4)),
	CALL(setresgid, 149, 3),
	CALL(getresgid, 150, 3, OUT(0, 4), OUT(1, 4), OUT(2, 4)),
	QUERY(getgroups, 158, 2, 0, OUTS(1, 0, 4)),
	CALL(setgroups, 159, 2, INS(1, 0, 4)),
	CALL(getuid, 174, 0),
	CALL(geteuid, 175, 0),
	CALL(getgid, 176, 0),
	CALL(getegid, 177, 0),

	/* Memory. */
	SPECIAL(brk, 214, 1, .prepare = prepare_brk, .finish = finish_brk),
	SPECIAL(munmap, 215, 2, .prepare = prepare_munmap, .finish = finish_munmap),
	SPECIAL(mremap, 216, 4, .enter = enter_mremap, .prepare = prepare_mremap,
		.finish = finish_mremap),
	SPECIAL(mmap, 222, 6, .may_decline = 1, .prepare = prepare_mmap, .finish = finish_mmap),
	SPECIAL(mprotect, 226, 3, .prepare = prepare_mprotect, .finish = finish_mprotect),
	CALL(msync, 227, 3),
	CALL(mlock, 228, 2),
	CALL(munlock, 229, 2),
	CALL(mlockall, 230, 1),
	CALL(munlockall, 231, 0),
};

/* For calls that do one of many things. */
struct command {
	u32 value;
	struct syscall call;
};

#define COMMAND(name, value, args, ...)	{ value, ROW(args, .pointers = { __VA_ARGS__ }) }

static const struct command fcntls[] = {
	COMMAND(F_DUPFD, 0, 3),
	COMMAND(F_GETFD, 1, 2),
	COMMAND(F_SETFD, 2, 3),
	COMMAND(F_GETFL, 3, 2),
	COMMAND(F_SETFL, 4, 3),
	COMMAND(F_GETLK, 5, 3, BOTH(2, FLOCK)),
	COMMAND(F_SETLK, 6, 3, IN(2, FLOCK)),
	COMMAND(F_SETLKW, 7, 3, IN(2, FLOCK)),
	COMMAND(F_SETOWN, 8, 3),
	COMMAND(F_GETOWN_EX, 16, 3, OUT(2, 8)),
	COMMAND(F_OFD_GETLK, 36, 3, BOTH(2, FLOCK)),
	COMMAND(F_OFD_SETLK, 37, 3, IN(2, FLOCK)),
	COMMAND(F_OFD_SETLKW, 38, 3, IN(2, FLOCK)),
	COMMAND(F_DUPFD_CLOEXEC, 1030, 3),
	COMMAND(F_SETPIPE_SZ, 1031, 3),
	COMMAND(F_GETPIPE_SZ, 1032, 2),
};

static const struct command ioctls[] = {
	COMMAND(TCGETS, 0x5401, 3, OUT(2, TERMIOS)),
	COMMAND(TCSETS, 0x5402, 3, IN(2, TERMIOS)),
	COMMAND(TCSETSW, 0x5403, 3, IN(2, TERMIOS)),
	COMMAND(TCSETSF, 0x5404, 3, IN(2, TERMIOS)),
	COMMAND(TCSBRK, 0x5409, 3),
	COMMAND(TCXONC, 0x540a, 3),
	COMMAND(TCFLSH, 0x540b, 3),
	COMMAND(TIOCSCTTY, 0x540e, 3),
	COMMAND(TIOCGPGRP, 0x540f, 3, OUT(2, 4)),
	COMMAND(TIOCSPGRP, 0x5410, 3, IN(2, 4)),
	COMMAND(TIOCOUTQ, 0x5411, 3, OUT(2, 4)),
	COMMAND(TIOCGWINSZ, 0x5413, 3, OUT(2, 8)),
	COMMAND(TIOCSWINSZ, 0x5414, 3, IN(2, 8)),
	COMMAND(FIONREAD, 0x541b, 3, OUT(2, 4)),
	COMMAND(FIONBIO, 0x5421, 3, IN(2, 4)),
	COMMAND(TIOCNOTTY, 0x5422, 2),
	COMMAND(TIOCGSID, 0x5429, 3, OUT(2, 4)),
	COMMAND(TIOCGPTN, 0x80045430, 3, OUT(2, 4)),
	COMMAND(TIOCSPTLCK, 0x40045431, 3, IN(2, 4)),
	COMMAND(TIOCGPTPEER, 0x5441, 3),
	COMMAND(FIONCLEX, 0x5450, 2),
	COMMAND(FIOCLEX, 0x5451, 2),
	COMMAND(FIOASYNC, 0x5452, 3, IN(2, 4)),
};

static const struct command futexes[] = {
	COMMAND(FUTEX_WAKE, 1, 3),
	COMMAND(FUTEX_WAIT_BITSET, 9, 6, IN(0, 4), IN(3, TIME)),
	COMMAND(FUTEX_WAIT, 0, 4, IN(0, 4), IN(3, TIME)),
	COMMAND(FUTEX_REQUEUE, 3, 5),
	COMMAND(FUTEX_CMP_REQUEUE, 4, 6, IN(0, 4)),
	COMMAND(FUTEX_WAKE_OP, 5, 6, RELEASED(4)),
	COMMAND(FUTEX_LOCK_PI, 6, 4, BOTH(0, 4), IN(3, TIME)),
	COMMAND(FUTEX_UNLOCK_PI, 7, 2, RELEASED(0)),
	COMMAND(FUTEX_TRYLOCK_PI, 8, 2, BOTH(0, 4)),
	COMMAND(FUTEX_WAKE_BITSET, 10, 6),
	COMMAND(FUTEX_LOCK_PI2, 13, 4, BOTH(0, 4), IN(3, TIME)),
};

static const struct command prctls[] = {
	COMMAND(PR_SET_PDEATHSIG, 1, 2),
	COMMAND(PR_GET_DUMPABLE, 3, 1),
	COMMAND(PR_SET_DUMPABLE, 4, 2),
	COMMAND(PR_SET_KEEPCAPS, 8, 2),
	COMMAND(PR_SET_NAME, 15, 2, STRING(1)),
	COMMAND(PR_GET_NAME, 16, 2, OUT(1, 16)),
	COMMAND(PR_SET_NO_NEW_PRIVS, 38, 2),
};

/* Not MADV_FREE, nor any other by which a page may change with no call to say when. */
static const struct command advice[] = {
	{ 4 /* MADV_DONTNEED */, ROW(3, .may_decline = 1, .prepare = prepare_discard) },
	COMMAND(MADV_NORMAL, 0, 3),
	COMMAND(MADV_RANDOM, 1, 3),
	COMMAND(MADV_SEQUENTIAL, 2, 3),
	COMMAND(MADV_WILLNEED, 3, 3),
	COMMAND(MADV_HUGEPAGE, 14, 3),
	COMMAND(MADV_NOHUGEPAGE, 15, 3),
	COMMAND(MADV_DONTDUMP, 16, 3),
	COMMAND(MADV_DODUMP, 17, 3),
	COMMAND(MADV_COLD, 20, 3),
	COMMAND(MADV_PAGEOUT, 21, 3),
};

#define FUTEX_COMMAND	0x7f

static const struct family {
	u16 number;
	u8 arg;
	u8 error;		/* for any other command */
	u32 mask;
	const struct command *commands;
	u64 count;
} families[] = {
	{ 98, 1, ENOSYS, FUTEX_COMMAND, futexes, ARRAY_SIZE(futexes) },
	{ 25, 1, EINVAL, ~0U, fcntls, ARRAY_SIZE(fcntls) },
	{ 29, 1, ENOTTY, ~0U, ioctls, ARRAY_SIZE(ioctls) },
	{ 167, 0, EINVAL, ~0U, prctls, ARRAY_SIZE(prctls) },
	{ 233, 2, EINVAL, ~0U, advice, ARRAY_SIZE(advice) },
};

/* For a thread's registers. If it is NULL, @error is what the call should fail with. */
const struct syscall *syscall_find(const u64 *x, int *error)
{
	u32 number = x[8];

	if (number < ARRAY_SIZE(calls) && calls[number].known)
		return &calls[number];

	*error = ENOSYS;
	for (const struct family *family = families; family < families + ARRAY_SIZE(families);
	     family++) {
		if (family->number != number)
			continue;
		*error = family->error;
		for (u64 i = 0; i < family->count; i++)
			if (family->commands[i].value == (x[family->arg] & family->mask))
				return &family->commands[i].call;
	}
	return NULL;
}
