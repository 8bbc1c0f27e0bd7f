// SPDX-License-Identifier: GPL-2.0-only
/* The rules, from a 32-bit program. It is made here, so that no other compiler is needed. */
#include <elf.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "watch.h"

#define BASE		0x10000
#define CANNOT_RUN	255

enum { ARM_MKDIR = 39, ARM_IOCTL = 54, ARM_GETPGRP = 65, ARM_CONNECT = 283, ARM_MKDIRAT = 323 };

struct program {
	Elf32_Ehdr header;
	Elf32_Phdr segment;
	__u32 code[6];
	__u32 r0_r1_r2_r7[4];
	union address data;
};

#define DATA	(BASE + offsetof(struct program, data))

static const struct program model = {
	.header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3,
			     ELFCLASS32, ELFDATA2LSB, EV_CURRENT },
		.e_type = ET_EXEC, .e_machine = EM_ARM, .e_version = EV_CURRENT,
		.e_flags = EF_ARM_EABI_VER5, .e_entry = BASE + offsetof(struct program, code),
		.e_phoff = offsetof(struct program, segment), .e_phentsize = sizeof(Elf32_Phdr),
		.e_phnum = 1,
	},
	.segment = {
		.p_type = PT_LOAD, .p_vaddr = BASE, .p_flags = PF_R | PF_X,
		.p_filesz = sizeof(struct program), .p_memsz = sizeof(struct program),
	},
	.code = {
		0xe28f8010,	/* adr	r8, r0_r1_r2_r7 */
		0xe8980087,	/* ldm	r8, {r0, r1, r2, r7} */
		0xef000000,	/* svc	#0 */
		0xe2600000,	/* neg	r0, r0 */
		0xe3a07001,	/* mov	r7, #__NR_exit */
		0xef000000,	/* svc	#0 */
	},
};

/* Returns the error of one system call, whose data is a loopback address with @port. */
static int error32(__u32 number, __u32 a0, __u32 a1, __u32 a2, int port)
{
	int fd = open("program", O_WRONLY | O_CREAT | O_TRUNC, 0700), status = 0;
	struct program program = model;
	pid_t child;

	program.r0_r1_r2_r7[0] = a0;
	program.r0_r1_r2_r7[1] = a1;
	program.r0_r1_r2_r7[2] = a2;
	program.r0_r1_r2_r7[3] = number;
	program.data = address_of("127.0.0.1", port);
	check(write(fd, &program, sizeof(program)) == sizeof(program) && !close(fd));

	child = fork();
	if (!child) {
		execl("program", "program", NULL);
		_exit(CANNOT_RUN);
	}
	check(waitpid(child, &status, 0) == child && WIFEXITED(status));
	return WEXITSTATUS(status);
}

static bool can_run(void)
{
	if (error32(ARM_MKDIR, 0, 0, 0, 0) == EFAULT)
		return true;
	skip("needs 32-bit programs");
	return false;
}

/* 34 is mkdirat to a 64-bit program, and nice to this one. */
static void compat_syscall(void)
{
	if (!can_run())
		return;
	policy("deny syscall mkdirat getpgid");
	check_denied(error32(ARM_MKDIRAT, 0, 0, 0, 0));
	check_denied(error32(ARM_MKDIR, 0, 0, 0, 0));
	check(!error32(34, 0, 0, 0, 0));
	error32(ARM_GETPGRP, 0, 0, 0, 0);
	expect_record(new_records(), true, "syscall call=getpgid * own_number=%d *way=32-bit",
		      ARM_GETPGRP);
}

static void compat_ioctl(void)
{
	if (!can_run())
		return;
	policy("deny ioctl FS_IOC_GETFLAGS");
	check_denied(error32(ARM_IOCTL, -1, FS_IOC32_GETFLAGS, 0, 0));
	check(error32(ARM_IOCTL, -1, FS_IOC32_SETFLAGS, 0, 0) == EBADF);
}

static void compat_connect(void)
{
	int fd;

	if (!can_run())
		return;
	fd = socket(AF_INET, SOCK_DGRAM, 0);
	policy("deny connect 127.0.0.1 port %d", DENIED_PORT);
	check_denied(error32(ARM_CONNECT, fd, DATA, sizeof(union address), DENIED_PORT));
	check(!error32(ARM_CONNECT, fd, DATA, sizeof(union address), OTHER_PORT));
	close(fd);
}

const struct watch_case compat_cases[] = {
	{ "compat.syscall",	compat_syscall },
	{ "compat.ioctl",	compat_ioctl },
	{ "compat.connect",	compat_connect },
	{}
};
