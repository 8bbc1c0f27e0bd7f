/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hidden frames: outer RAM that a service has taken, and that no outer mapping
 * reaches until it gives it back. All that a hidden frame's record says, but for
 * its lock, is that service's to read and write under a lock of its own. Its
 * role must stay at ROLE_HIDDEN or above.
 *
 * These exist only with HILPS_HIDING. Each takes kernel_lock.
 */
#ifndef CORE_HIDE_H
#define CORE_HIDE_H

#include "frame.h"

/*
 * DATA -> @role, with its contents and no references; or refuse. Its one leaf
 * may be the linear map's. That becomes invalid, with HILPS_ALIAS_HIDDEN set,
 * and with the page-aligned @note in place of its address.
 */
bool frame_hide(phys_t pa, u8 role, u64 note);

/* The note, or whatever the kernel has put in its place; 0 if the mark is gone. */
u64 frame_note(phys_t pa);

/*
 * Hidden -> DATA, with its contents, and with no older ones in any cache or in
 * RAM. It gets its leaf in the linear map back if that is still marked. The
 * service must have removed its own leaves, but need not have flushed them.
 */
void frame_reveal(phys_t pa);

#endif /* CORE_HIDE_H */
