/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SCAN_VERDICT_H
#define SCAN_VERDICT_H

#include <stdio.h>

#include "elf_file.h"

/* Print each forbidden word that the kernel could execute, and count them. */
unsigned long scan_elf(const struct elf_file *elf, const char *path, FILE *out);

#endif /* SCAN_VERDICT_H */
