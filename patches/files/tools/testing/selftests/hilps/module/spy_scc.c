// SPDX-License-Identifier: GPL-2.0-only
/* A kernel that meddles with a sealed module. The test does not use that meanwhile. */
#include <asm/../../hilps/scc/scc.h>

#include <linux/file.h>
#include <linux/fs.h>

#include <asm/neon.h>

#include "spy_scc.h"

static struct {
	u8 bytes[PAGE_SIZE];
	u8 tag[HILPS_PAGE_TAG_SIZE];
} saved;

static long save(const struct hilps_scc_page *page)
{
	memcpy(saved.bytes, page_address(page->copy), PAGE_SIZE);
	memcpy(saved.tag, page->tag, sizeof(saved.tag));
	return 1;
}

static long restore(struct hilps_scc_page *page, u8 flipped)
{
	saved.bytes[PAGE_SIZE / 2] ^= flipped;
	memcpy(page_address(page->copy), saved.bytes, PAGE_SIZE);
	memcpy(page->tag, saved.tag, sizeof(saved.tag));
	return 1;
}

static long call(struct hilps_scc *scc, enum hilps_scc_op op, const struct spy_request *request)
{
	guard(irqsave)();
	*hilps_args() = request->word;
	return scc_call(scc, op, request->a, request->b);
}

static long secrets_in(const u64 *words, size_t count, u64 seed)
{
	long found = 0;

	for (size_t i = 1; i < count; i++)
		found += is_secret(words[i - 1], words[i], seed);
	return found;
}

/* Straight after each call, before Linux has put any register back. */
static long search_cpu(struct hilps_scc *scc, const struct spy_request *request)
{
	u64 outcome = HILPS_AGAIN, vectors[4];
	long found = 0;

	kernel_neon_begin();
	for (int op = HILPS_SCC_INVOKE; outcome == HILPS_AGAIN; op = HILPS_SCC_RESUME) {
		guard(irqsave)();
		memset(hilps_args(), 0, HILPS_SCC_MAX_PARAMS * sizeof(u64));
		outcome = scc_call(scc, op, request->a, 0);
		asm volatile(".arch_extension fp\n.arch_extension simd\nstp q0, q8, %0"
			     : "=Q" (vectors));
		found += secrets_in(vectors, ARRAY_SIZE(vectors), request->seed) +
			 secrets_in(hilps_args(), PAGE_SIZE / sizeof(u64), request->seed);
	}
	kernel_neon_end();
	return outcome == HILPS_DONE ? found : -EIO;
}

static long meddle(struct hilps_scc *scc, unsigned int command, const struct spy_request *request)
{
	struct hilps_scc_page *page = xa_load(&scc->pages, PFN_DOWN(request->a));

	switch (command) {
	case SPY_SCC_HANDLE:
		return scc->handle;
	case SPY_SCC_INVOKE:
		return call(scc, HILPS_SCC_INVOKE, request);
	case SPY_SCC_MAP:
		return call(scc, HILPS_SCC_MAP, request);
	case SPY_SCC_SEARCH_CPU:
		return search_cpu(scc, request);
	case SPY_SCC_SAVE:
		return page && page->copy && save(page);
	case SPY_SCC_RESTORE:
		return page && page->copy && restore(page, request->word);
	default:
		return -ENOTTY;
	}
}

long spy_on_scc(unsigned int command, const struct spy_request *request)
{
	struct file *file = fget(request->scc);
	long result = -EBADF;

	if (!file)
		return result;
	if (!strcmp(file_dentry(file)->d_name.name, HILPS_SCC_DEVICE))
		result = meddle(file->private_data, command, request);
	fput(file);
	return result;
}
