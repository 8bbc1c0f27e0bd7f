// SPDX-License-Identifier: GPL-2.0-only
/*
 * The longest time with interrupts off, as the longest gap between the ticks of a fast timer.
 * That is up to one period too long. Write to "delay" to start, and read it to stop.
 */
#include <linux/hrtimer.h>
#include <linux/module.h>

#define PERIOD_NS	10000

static struct hrtimer timer;
static u64 last, longest;
static bool running;

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	u64 now = ktime_get_ns();

	longest = max(longest, now - last);
	last = now;
	hrtimer_set_expires(timer, now + PERIOD_NS);
	return HRTIMER_RESTART;
}

static int start(const char *value, const struct kernel_param *kp)
{
	if (running || !try_module_get(THIS_MODULE))
		return -EBUSY;

	running = true;
	longest = 0;
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer.function = tick;
	last = ktime_get_ns();
	hrtimer_start(&timer, PERIOD_NS, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}

static int stop(char *buffer, const struct kernel_param *kp)
{
	if (running) {
		hrtimer_cancel(&timer);
		module_put(THIS_MODULE);
	}
	running = false;
	return sprintf(buffer, "%llu\n", longest);
}

static const struct kernel_param_ops delay_ops = { .set = start, .get = stop };

module_param_cb(delay, &delay_ops, NULL, 0600);
