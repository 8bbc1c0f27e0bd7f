// SPDX-License-Identifier: GPL-2.0-only
/* Calls through a pointer whose type has a CFI hash of 0xd511e224, a forbidden MSR. */
#include <linux/module.h>

struct t132;
typedef int unlucky_t(struct t132 *);

unlucky_t in_assembly;

static bool mismatch;
module_param(mismatch, bool, 0);

static int in_c(struct t132 *unused)
{
	return 1;
}

static int of_another_type(void *unused)
{
	return 1;
}

static int call(unlucky_t *function)
{
	OPTIMIZER_HIDE_VAR(function);
	return function(NULL);
}

static int __init unlucky_init(void)
{
	if (mismatch)
		return call((void *)of_another_type);
	return call(in_c) == 1 && call(in_assembly) == 2 ? 0 : -EIO;
}
module_init(unlucky_init);

MODULE_DESCRIPTION("Use a type whose CFI hash is a forbidden instruction");
MODULE_LICENSE("GPL");
