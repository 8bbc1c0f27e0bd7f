// SPDX-License-Identifier: GPL-2.0-only
/* Makes one firmware call, as a vendor's driver would. QEMU's conduit is HVC. */
#include <linux/arm-smccc.h>
#include <linux/module.h>

static int call(const char *text, const struct kernel_param *param)
{
	struct arm_smccc_res res;
	u32 id;

	if (kstrtou32(text, 0, &id))
		return -EINVAL;
	arm_smccc_1_1_hvc(id, &res);
	return 0;
}
module_param_call(id, call, NULL, NULL, 0200);

MODULE_DESCRIPTION("Make a firmware call");
MODULE_LICENSE("GPL");
