/* SPDX-License-Identifier: GPL-2.0-only */
#include <linux/cfi_types.h>
#include <linux/linkage.h>

SYM_TYPED_FUNC_START(in_assembly)
	mov	w0, #2
	ret
SYM_FUNC_END(in_assembly)
