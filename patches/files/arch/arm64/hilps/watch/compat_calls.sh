#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# For each 32-bit system call in a unistd header, name the 64-bit one that does
# its job. That is the one of the same name, less any 32 or _time64, or else:
set -eu

twins='
_llseek:lseek _newselect:pselect6 access:faccessat arm_fadvise64_64:fadvise64
arm_sync_file_range:sync_file_range chmod:fchmodat chown:fchownat
clock_adjtime64:clock_adjtime clock_gettime64:clock_gettime
clock_settime64:clock_settime creat:openat dup2:dup3 epoll_create:epoll_create1
epoll_wait:epoll_pwait eventfd:eventfd2 fcntl64:fcntl fork:clone fstat64:fstat
fstatat64:newfstatat fstatfs64:fstatfs ftruncate64:ftruncate futimesat:utimensat
getdents:getdents64 getpgrp:getpgid inotify_init:inotify_init1 lchown:fchownat
link:linkat lstat:newfstatat lstat64:newfstatat mkdir:mkdirat mknod:mknodat
mmap2:mmap nice:setpriority open:openat pause:ppoll pipe:pipe2 poll:ppoll
readlink:readlinkat recv:recvfrom rename:renameat rmdir:unlinkat send:sendto
sendfile64:sendfile sigaction:rt_sigaction signalfd:signalfd4
sigpending:rt_sigpending sigprocmask:rt_sigprocmask sigreturn:rt_sigreturn
sigsuspend:rt_sigsuspend stat:newfstatat stat64:newfstatat statfs64:statfs
symlink:symlinkat sync_file_range2:sync_file_range
timer_gettime64:timer_gettime timer_settime64:timer_settime
timerfd_gettime64:timerfd_gettime timerfd_settime64:timerfd_settime
truncate64:truncate ugetrlimit:getrlimit unlink:unlinkat uselib:mmap
ustat:statfs utimes:utimensat vfork:clone'

TWINS=$twins awk '
BEGIN {
	count = split(ENVIRON["TWINS"], pairs)
	for (i = 1; i <= count; i++) {
		split(pairs[i], pair, ":")
		twin[pair[1]] = pair[2]
	}
}
$1 == "#define" && $2 ~ /^__NR_/ && $2 != "__NR_syscalls" && $3 ~ /^[0-9]+$/ {
	name = substr($2, 6)
	sub(/(32|_time64)$/, "", name)
	if (name in twin)
		name = twin[name]
	printf "#ifdef __NR_%s\nTWIN(%s, __NR_%s)\n#endif\n", name, $3, name
}' "$1"
