/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A second opinion on instruction words, which shares nothing with <hilps/scan.h>.
 * The scan is free to decide on a word that is neither dangerous nor harmless.
 */
#ifndef TESTS_WORDS_H
#define TESTS_WORDS_H

#include <hilps/types.h>

#define WORD_NOP	0xd503201fU
#define WORD_SMC	0xd4000003U
#define WORD_HVC	0xd4000002U
#define WORD_MSR_TCR	0xd5182040U
#define WORD_MSR_TTBR1	0xd5182020U
#define WORD_DC_ISW	0xd5087640U
#define WORD_MSR_IMPDEF	0xd518f000U

bool word_is_dangerous(u32 word);
bool word_is_harmless(u32 word);

#endif /* TESTS_WORDS_H */
