// SPDX-License-Identifier: GPL-2.0-only
/*
 * The inner domain gives out each record of the log once. Keep the latest here, for
 * the next reader. They carry their tags, so this needs no trust.
 */
#include "watch.h"

#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#define HISTORY		4096

static DEFINE_MUTEX(history_lock);
static struct hilps_record *history;
static u64 next_sequence;

static void fetch(struct hilps_record *record, bool begin, u64 challenge)
{
	guard(irqsave)();
	hilps_call(HILPS_CALL_READ_LOG, begin, challenge, 0);
	memcpy(record, hilps_args(), sizeof(*record));
}

void hilps_log_begin(struct hilps_record *mark, u64 challenge)
{
	fetch(mark, true, challenge);
}

/* Nothing is fetched ahead of the reader, who therefore misses none of it. */
int hilps_log_read(struct hilps_record *records, int max, u64 from)
{
	int count = 0;

	guard(mutex)(&history_lock);
	if (!history)
		history = kvcalloc(HISTORY, sizeof(*history), GFP_KERNEL);
	if (!history)
		return -ENOMEM;

	if (next_sequence > HISTORY)
		from = max(from, next_sequence - HISTORY);
	for (; count < max && from < next_sequence; from++)
		records[count++] = history[from % HISTORY];

	while (count < max) {
		struct hilps_record *record = &records[count];

		fetch(record, false, 0);
		if (record->entry.act.kind == HILPS_KIND_MARK)
			return count + 1;
		history[record->sequence % HISTORY] = *record;
		next_sequence = record->sequence + 1;
		count += record->sequence >= from;
		cond_resched();
	}
	return count;
}

bool hilps_log_check(const struct hilps_record *record)
{
	if (record->entry.size > sizeof(record->data))
		return false;

	guard(irqsave)();
	memcpy(hilps_args(), record, sizeof(*record));
	return hilps_call(HILPS_CALL_CHECK_LOG, 0, 0, 0).result;
}
