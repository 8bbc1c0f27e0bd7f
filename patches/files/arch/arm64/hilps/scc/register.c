// SPDX-License-Identifier: GPL-2.0-only
/* The start and the end of a sealed module. */
#include "scc.h"

#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

static int verdict_error(enum hilps_verdict verdict)
{
	switch (verdict) {
	case HILPS_CONTAINER_OTHER_DEVICE:
		return -ENOKEY;
	case HILPS_CONTAINER_FORGED:
		return -EKEYREJECTED;
	default:
		return -EBADMSG;
	}
}

static int read_header(struct hilps_scc_header *header, const void __user *file, u64 size)
{
	const struct hilps_container *container = &header->container;
	int padded;

	memset(header, 0, sizeof(*header));
	if (copy_from_user(header, file, min_t(u64, size, sizeof(*header))))
		return -EFAULT;
	if (memcmp(container->magic, HILPS_CONTAINER_MAGIC, sizeof(container->magic)))
		return -ENOEXEC;
	if (container->version > HILPS_CONTAINER_VERSION)
		return -EOPNOTSUPP;
	if (size != hilps_container_size(container))
		return -EBADMSG;
	if (container->kind != HILPS_CONTAINER_MODULE)
		return -ENOEXEC;

	padded = check_zeroed_user(file + sizeof(*header), PAGE_SIZE - sizeof(*header));
	return padded > 0 ? 0 : padded ?: -EBADMSG;
}

static int open_module(struct hilps_scc *scc)
{
	u64 outcome;

	do {
		guard(irqsave)();
		memcpy(hilps_args(), &scc->header, sizeof(scc->header));
		outcome = scc_call(scc, HILPS_SCC_OPEN, 0, 0);
	} while (hilps_must_repeat(outcome));

	if (outcome == HILPS_NEEDS_FRAMES)
		return -ENOMEM;
	if (HILPS_OUTCOME(outcome) != HILPS_DONE)
		return verdict_error(HILPS_NUMBER(outcome));
	scc->handle = HILPS_VALUE(outcome);
	return 0;
}

static int load_image_page(struct hilps_scc *scc, const void __user *file, u64 index)
{
	const void __user *tags = file + hilps_container_tags(&scc->header.container);
	struct hilps_scc_page *page = hilps_scc_page(scc, HILPS_SCC_IMAGE + index * PAGE_SIZE);

	if (!page)
		return -ENOMEM;
	page->copy = alloc_page(GFP_KERNEL_ACCOUNT);
	if (!page->copy)
		return -ENOMEM;
	if (copy_from_user(page_address(page->copy), file + (1 + index) * PAGE_SIZE, PAGE_SIZE) ||
	    copy_from_user(page->tag, tags + index * sizeof(page->tag), sizeof(page->tag)))
		return -EFAULT;
	return hilps_scc_load(scc, page->address);
}

/* So a changed file is found at once, and the first invocation has nothing to decrypt. */
static int load_image(struct hilps_scc *scc, const void __user *file)
{
	int error = 0;

	for (u64 index = scc->header.container.pages; index-- && !error;)
		error = fatal_signal_pending(current) ? -EINTR : load_image_page(scc, file, index);
	if (!error && scc->header.manifest.stack_pages)
		error = hilps_scc_load(scc, HILPS_SCC_IMAGE - PAGE_SIZE);
	return error;
}

int hilps_scc_register(struct hilps_scc *scc, const struct hilps_scc_registration __user *user)
{
	struct hilps_scc_registration request;
	const void __user *file;
	int error;

	if (scc->registered)
		return -EBUSY;
	if (copy_from_user(&request, user, sizeof(request)))
		return -EFAULT;
	if (request.share && (request.share < HILPS_SCC_MIN_SHARE ||
			      !IS_ENABLED(CONFIG_HILPS_SCC_PAGER)))
		return -ERANGE;
	if (hilps_mode != HILPS_MODE_ENFORCE)
		return -ENOKEY;

	scc->share = request.share;
	scc->timeout = (u64)(request.timeout_ms ?: HILPS_SCC_TIMEOUT_MS) * NSEC_PER_MSEC;
	file = u64_to_user_ptr(request.file);
	error = read_header(&scc->header, file, request.size) ?: open_module(scc) ?:
		hilps_scc_reserve(scc, HILPS_SCC_MESSAGE, HILPS_SCC_MAX_MESSAGE) ?:
		load_image(scc, file);
	if (error) {
		hilps_scc_end(scc);
		hilps_take_spare_frames();
	}
	scc->registered = !error;
	return error;
}

/* Gives all of its memory back. The inner domain lets go of the window first. */
void hilps_scc_end(struct hilps_scc *scc)
{
	if (!scc->handle)
		return;
	while (hilps_must_repeat(scc_call(scc, HILPS_SCC_END, 0, 0)))
		;
	scc->handle = 0;
	hilps_take_spare_frames();
	hilps_scc_free_pages(scc);
	hilps_scc_free_window(scc);
}
