/* SPDX-License-Identifier: GPL-2.0-only */
/* How the model and the tests give up. The test program provides fail(). */
#ifndef HOST_FAIL_H
#define HOST_FAIL_H

__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *format, ...);

#endif /* HOST_FAIL_H */
