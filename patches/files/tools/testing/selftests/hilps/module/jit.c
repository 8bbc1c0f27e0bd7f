// SPDX-License-Identifier: GPL-2.0-only
/* A program that the BPF JIT has compiled, for the cases to aim at. */
#include "test.h"

#include <linux/filter.h>

static struct bpf_prog *program;

void __init jit_init(void)
{
	struct sock_filter insn = BPF_STMT(BPF_RET | BPF_K, 0);

	if (bpf_prog_create(&program, &(struct sock_fprog_kern){ 1, &insn }))
		program = NULL;
}

void jit_exit(void)
{
	if (program)
		bpf_prog_destroy(program);
}

/* NULL if the JIT is off. */
void *jit_function(void)
{
	return program && program->jited ? program->bpf_func : NULL;
}

phys_addr_t jit_text(struct test *t)
{
	return jit_function() ? translate(jit_function()) & PAGE_MASK : NO_FRAME;
}
