/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SCAN_CFI_H
#define SCAN_CFI_H

#include "elf_file.h"

/* Rename the forbidden kCFI type hashes, in memory. Returns NULL, or why it cannot. */
const char *rename_cfi_hashes(struct elf_file *elf);

#endif /* SCAN_CFI_H */
