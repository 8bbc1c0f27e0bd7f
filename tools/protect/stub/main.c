// SPDX-License-Identifier: GPL-2.0-only
/* Does for the bundled program what the kernel's ELF loader does for an ordinary one. */
#include "stub.h"

static void set_hook(u64 address)
{
	long error;

	*(u64 *)address = (u64)hook;
	error = protect(address, PAGE, PROT_READ);
	if (error)
		fail("cannot protect the interpreter's hook", error);
}

void start(const struct hilps_start_registers *registers)
{
	long error = protect((u64)&table, table.size, PROT_READ | PROT_WRITE);
	struct layout layout = {};
	u64 bias;

	if (error)
		fail("cannot make its table writable", error);

	bias = load(object_at(PROGRAM));
	layout.headers = bias + table.headers;
	layout.entry = bias + object_at(PROGRAM)->entry;
	layout.first_instruction = layout.entry;

	if (table.objects.count > INTERPRETER) {
		layout.interpreter = load(object_at(INTERPRETER));
		layout.first_instruction = layout.interpreter + object_at(INTERPRETER)->entry;
		set_hook(layout.interpreter + table.hook);
	}
	run(registers, &layout);
}
