// SPDX-License-Identifier: GPL-2.0-only
/* Have the JIT compile a program, and a second one that a trampoline runs before it. */
#include <linux/bpf.h>
#include <linux/btf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "churn.h"

#define STRINGS		"\0int\0answer"
#define FUNCTION_TYPE	3

/* The kernel wants all that a command does not use to be zero, so each one clears this. */
static union bpf_attr attr;

/* The headers may be the toolchain's, so ask the kernel itself. */
static bool has_trampolines(void)
{
	struct utsname system;

	return !uname(&system) && atoi(system.release) >= 6;
}

static int bpf(enum bpf_cmd command, __u32 *retval)
{
	int ret = syscall(SYS_bpf, command, &attr, sizeof(attr));

	if (ret < 0)
		fail("command %d: %m", command);
	if (retval)
		*retval = attr.test.retval;
	memset(&attr, 0, sizeof(attr));
	return ret;
}

/* int answer(void) */
static int load_types(void)
{
	static const struct {
		struct btf_header header;
		struct btf_type integer;
		__u32 bits;
		struct btf_type prototype, function;
		char strings[sizeof(STRINGS)];
	} __attribute__((packed)) btf = {
		.header = {
			.magic = BTF_MAGIC,
			.version = BTF_VERSION,
			.hdr_len = sizeof(struct btf_header),
			.type_len = 3 * sizeof(struct btf_type) + sizeof(__u32),
			.str_off = 3 * sizeof(struct btf_type) + sizeof(__u32),
			.str_len = sizeof(STRINGS),
		},
		.integer = { .name_off = 1, .info = BTF_KIND_INT << 24, .size = 4 },
		.bits = 32,
		.prototype = { .info = BTF_KIND_FUNC_PROTO << 24, .type = 1 },
		.function = { .name_off = 5, .info = BTF_KIND_FUNC << 24, .type = 2 },
		.strings = STRINGS,
	};

	attr.btf = (uintptr_t)&btf;
	attr.btf_size = sizeof(btf);
	return bpf(BPF_BTF_LOAD, NULL);
}

static int load(enum bpf_prog_type type, const struct bpf_insn *insns, int count)
{
	attr.prog_type = type;
	attr.insns = (uintptr_t)insns;
	attr.insn_cnt = count;
	attr.license = (uintptr_t)"GPL";
	return bpf(BPF_PROG_LOAD, NULL);
}

static int load_answer(int types, int answer)
{
	const struct bpf_func_info function = { .type_id = FUNCTION_TYPE };
	const struct bpf_insn insns[] = {
		{ .code = BPF_ALU | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = answer },
		{ .code = BPF_JMP | BPF_EXIT },
	};

	attr.prog_btf_fd = types;
	attr.func_info = (uintptr_t)&function;
	attr.func_info_rec_size = sizeof(function);
	attr.func_info_cnt = 1;
	return load(BPF_PROG_TYPE_SOCKET_FILTER, insns, ARRAY_SIZE(insns));
}

static int create_cell(void)
{
	attr.map_type = BPF_MAP_TYPE_ARRAY;
	attr.key_size = sizeof(__u32);
	attr.value_size = sizeof(__u32);
	attr.max_entries = 1;
	return bpf(BPF_MAP_CREATE, NULL);
}

static __u32 read_cell(int cell)
{
	__u32 key = 0, value = 0;

	attr.map_fd = cell;
	attr.key = (uintptr_t)&key;
	attr.value = (uintptr_t)&value;
	bpf(BPF_MAP_LOOKUP_ELEM, NULL);
	return value;
}

/* It stores @value in @cell. */
static int load_fentry(int target, int cell, int value)
{
	const struct bpf_insn insns[] = {
		{ .code = BPF_LD | BPF_DW | BPF_IMM, .dst_reg = BPF_REG_1,
		  .src_reg = BPF_PSEUDO_MAP_VALUE, .imm = cell },
		{},
		{ .code = BPF_ST | BPF_MEM | BPF_W, .dst_reg = BPF_REG_1, .imm = value },
		{ .code = BPF_ALU | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};

	attr.expected_attach_type = BPF_TRACE_FENTRY;
	attr.attach_prog_fd = target;
	attr.attach_btf_id = FUNCTION_TYPE;
	return load(BPF_PROG_TYPE_TRACING, insns, ARRAY_SIZE(insns));
}

static __u32 run(int program)
{
	char packet[64] = "";
	__u32 result;

	attr.test.prog_fd = program;
	attr.test.data_in = (uintptr_t)packet;
	attr.test.data_size_in = sizeof(packet);
	bpf(BPF_PROG_TEST_RUN, &result);
	return result;
}

static struct bpf_prog_info describe(int program)
{
	struct bpf_prog_info info = {};

	attr.info.bpf_fd = program;
	attr.info.info = (uintptr_t)&info;
	attr.info.info_len = sizeof(info);
	bpf(BPF_OBJ_GET_INFO_BY_FD, NULL);
	return info;
}

void bpf_round(int round)
{
	/* As a word of text this would be forbidden. As a constant it must do no harm. */
	const __u32 answer = 0xd5182040 + round % 32;
	int types = load_types(), program = load_answer(types, answer), cell = create_cell();
	int fentry = load_fentry(program, cell, round + 1), link, stats;

	check(describe(program).jited_prog_len && describe(fentry).jited_prog_len);
	check(run(program) == answer && !read_cell(cell));

	/* The statistics are behind a static key in the kernel's own text. */
	stats = bpf(BPF_ENABLE_STATS, NULL);
	if (has_trampolines()) {
		attr.raw_tracepoint.prog_fd = fentry;
		link = bpf(BPF_RAW_TRACEPOINT_OPEN, NULL);
	}
	check(run(program) == answer && read_cell(cell) == (has_trampolines() ? round + 1 : 0));
	if (has_trampolines())
		close(link);
	close(stats);

	check(run(program) == answer && describe(program).run_cnt == 1);
	close(fentry);
	close(cell);
	close(program);
	close(types);
}
