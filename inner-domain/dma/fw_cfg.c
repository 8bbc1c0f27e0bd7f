// SPDX-License-Identifier: GPL-2.0-only
/*
 * The checker for QEMU's fw_cfg, and a model for a vendor's own. The device takes the
 * address of a request, which names a buffer. So it is given our copy of the request.
 */
#include "dma.h"

#define ADDRESS		0x10		/* the registers below it start no transfer */
#define ERROR		BIT(0)
#define READ		BIT(1)
/* Some of its files tell QEMU where else to write. */
#define WRITE		BIT(4)
#define MAX_LENGTH	0x10000

/* Big-endian, as the register is. */
struct request {
	u32 control;
	u32 length;
	u64 buffer;
};

/* QEMU has finished by the time that the register has been written. */
static bool transfer(const struct hilps_guard *guard, struct request *theirs)
{
	struct request *ours = window(guard->memory);
	u64 control, length, buffer;

	ours->control = READ_ONCE(theirs->control);
	ours->length = READ_ONCE(theirs->length);
	ours->buffer = READ_ONCE(theirs->buffer);
	control = __builtin_bswap32(ours->control);
	length = control & READ ? __builtin_bswap32(ours->length) : 0;
	buffer = __builtin_bswap64(ours->buffer);
	if ((control & WRITE) || length > MAX_LENGTH || (length && !pin_ordinary(buffer, length)))
		return false;

	write64(guard, ADDRESS, __builtin_bswap64(guard->memory));
	while (__builtin_bswap32(READ_ONCE(ours->control)) & ~ERROR)
		hw_relax();
	if (length)
		unpin_ordinary(buffer, length);
	WRITE_ONCE(theirs->control, ours->control);
	return true;
}

bool check_fw_cfg(const struct hilps_guard *guard, u64 offset, u64 value, unsigned int size)
{
	const phys_t request = __builtin_bswap64(value);
	bool done;

	if (offset < ADDRESS) {
		hw_write_io(guard->registers + offset, value, size);
		return true;
	}
	if (offset != ADDRESS || size != sizeof(u64) || request % sizeof(u64) ||
	    !bank_find(request, sizeof(struct request)) ||
	    !pin_ordinary(request, sizeof(struct request)))
		return false;
	done = transfer(guard, window(request));
	unpin_ordinary(request, sizeof(struct request));
	return done;
}
