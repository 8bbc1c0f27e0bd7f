// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lock-down comes before most consoles, and a refusal may stop the boot from
 * ever reaching one. Until there is one, write straight to the UART. The inner
 * domain uses the same register for a core's last words.
 */
#include "internal.h"

#include <linux/console.h>
#include <linux/delay.h>
#include <linux/io.h>
#include <linux/of.h>
#include <linux/of_address.h>

#include <asm/fixmap.h>

/* With no driver there is no status to poll. This suits 9600 baud and up. */
#define CHARACTER_US	1100

static void __iomem *transmit __ro_after_init;
static u32 io_width __ro_after_init = 1;

static bool have_console_but(const char *name)
{
	int cookie = console_srcu_read_lock();
	struct console *console;
	bool found = false;

	for_each_console_srcu(console)
		found |= strcmp(console->name, name) != 0;
	console_srcu_read_unlock(cookie);
	return found;
}

/* The console, if it is a UART whose first register transmits. Or else 0. */
phys_addr_t __init hilps_probe_console(u64 *width)
{
	static const char *const pl011[] __initconst = { "arm,pl011", "arm,sbsa-uart", NULL };
	static const char *const ns16550[] __initconst = {
		"ns16550", "ns16550a", "snps,dw-apb-uart", NULL
	};
	struct resource res;
	u32 offset = 0;

	if (!of_stdout || of_address_to_resource(of_stdout, 0, &res))
		return 0;

	if (of_device_compatible_match(of_stdout, pl011))
		io_width = 4;
	else if (!of_device_compatible_match(of_stdout, ns16550))
		return 0;

	of_property_read_u32(of_stdout, "reg-io-width", &io_width);
	of_property_read_u32(of_stdout, "reg-offset", &offset);

	/* With no console yet, there is no earlycon to need its slot. */
	if (!have_console_but(""))
		transmit = (void __iomem *)__set_fixmap_offset(FIX_EARLYCON_MEM_BASE,
							       res.start + offset, FIXMAP_PAGE_IO);
	*width = io_width;
	return res.start + offset;
}

static void put_char(char c)
{
	if (io_width == 4)
		writel(c, transmit);
	else
		writeb(c, transmit);
	udelay(CHARACTER_US);
}

/*
 * After the initcalls, a UART that has not become a console may have lost its clock. The
 * virtual terminal registers early, but shows nothing until a display is up.
 */
void hilps_early_print(const char *text)
{
	if (!transmit || system_state >= SYSTEM_FREEING_INITMEM || have_console_but("tty"))
		return;

	for (; *text; text++) {
		if (*text == '\n')
			put_char('\r');
		put_char(*text);
	}
}
