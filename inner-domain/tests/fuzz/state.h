/* SPDX-License-Identifier: GPL-2.0-only */
/* Gathers a file's variables where calls.c can put them back between inputs. */
#pragma clang section bss = "state_bss" data = "state_data"
