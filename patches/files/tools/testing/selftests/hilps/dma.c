// SPDX-License-Identifier: GPL-2.0-only
/*
 * Show that no device reaches a guarded frame. This knows the addresses of QEMU's virt
 * machine, and needs its SMMU, "-device edu,dma_mask=0xffffffff", and on the command line
 * "hilps.guard=24@0x9020000,fw_cfg". The cases that start "named." need only the last.
 *
 * Usage: dma [PREFIX]	runs only the cases whose names start with PREFIX
 */
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>

#include "dma.h"

bool guarded;
static int probe_fd;

int try_probe(enum probe_command command, struct probe_request *request)
{
	return ioctl(probe_fd, PROBE_COMMAND(command), request) ? errno : 0;
}

uint64_t probe(enum probe_command command, uint64_t a, uint64_t b, uint64_t c)
{
	struct probe_request request = { a, b, c };
	int error = try_probe(command, &request);

	if (error)
		fail("command %d for %#lx: %s", command, a, strerror(error));
	return request.a;
}

uint64_t new_table(void)
{
	return probe(MAKE_TABLE, probe(NEW_FRAME, 0, 0, 0), 0, 0);
}

void expect_blocked(const char *call)
{
	if (guarded)
		expect_refusal(call, "dma");
}

static int visit_cases(const char *prefix, bool run)
{
	static const struct dma_case *const suites[] = { transfer_cases, register_cases };
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(suites); i++) {
		for (const struct dma_case *c = suites[i]; c->name; c++) {
			if (strncmp(c->name, prefix, strlen(prefix)) ||
			    (c->has_no_control && !guarded))
				continue;
			count++;
			if (!run)
				continue;
			current = c->name;
			evidence_begin();
			c->run();
			evidence_end();
			report(c->name);
		}
	}
	return count;
}

int main(int argc, char **argv)
{
	const char *prefix = argc > 1 ? argv[1] : "";
	char machine[64] = "";

	begin_tests();
	guarded = strcmp(mode, "off");
	read_file("/sys/firmware/devicetree/base/compatible", machine, sizeof(machine));
	if (strcmp(machine, "linux,dummy-virt") || !strcmp(mode, "audit"))
		ksft_exit_skip("needs QEMU's virt machine, and hilps=enforce or hilps=off\n");
	if (!visit_cases(prefix, false))
		ksft_exit_fail_msg("no case starts with '%s'\n", prefix);

	mount_debugfs();
	insert_module("hilps_dma", "");
	probe_fd = open(DEBUGFS "/hilps_dma", O_RDONLY | O_CLOEXEC);
	if (probe_fd < 0)
		ksft_exit_skip("needs hilps_dma.ko\n");
	ksft_set_plan(visit_cases(prefix, false));
	visit_cases(prefix, true);
	close(probe_fd);
	remove_module("hilps_dma");
	ksft_finished();
}
