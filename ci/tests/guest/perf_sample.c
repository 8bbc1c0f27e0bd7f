// SPDX-License-Identifier: GPL-2.0-only
/* Take page faults under the cycle counter's interrupt, and print where each sample fell. */
#include <sys/mman.h>

#include "perf_event.h"

#define PAGE		4096
#define RING_PAGES	16
#define SAMPLES		500

struct sample {
	struct perf_event_header header;
	unsigned long ip;
};

int main(void)
{
	int fd = open_event((struct perf_event_attr){
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = 1000000,
		.sample_type = PERF_SAMPLE_IP,
	});
	char *ring = mmap(NULL, (1 + RING_PAGES) * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	volatile struct perf_event_mmap_page *control = (void *)ring;
	char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *next = ring + PAGE, *end;

	check(ring != MAP_FAILED && page != MAP_FAILED);
	while (control->data_head < SAMPLES * sizeof(struct sample)) {
		check(!(*(volatile char *)page)++);
		check(!madvise(page, PAGE, MADV_DONTNEED));
	}

	for (end = next + __atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE); next < end;) {
		struct sample *sample = (void *)next;

		if (sample->header.type == PERF_RECORD_SAMPLE)
			printf("%lx\n", sample->ip);
		next += sample->header.size;
	}
	return 0;
}
