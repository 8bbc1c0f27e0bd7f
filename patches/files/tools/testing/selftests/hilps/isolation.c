// SPDX-License-Identifier: GPL-2.0-only
/*
 * Show that the inner domain's rules hold, or with hilps=off, that the same acts
 * succeed without it.
 *
 * Usage: isolation [PREFIX]	runs only the cases whose names start with PREFIX
 */
#include <dirent.h>
#include <sched.h>
#include <string.h>

#include "isolation.h"

#define MAX_CASES	1024

/* A case of the module's has no function here. */
static struct user_case cases[MAX_CASES];
static int nr_cases;

static void run(const struct user_case *c)
{
	current = c->name;
	evidence_begin();
	if (c->run)
		c->run();
	else
		module_run(c->name);
	evidence_end();
}

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	check(!sched_setaffinity(0, sizeof(set), &set));
}

/* A skip has been reported once already. */
static void run_all_on(int cpu)
{
	move_to(cpu);
	for (int i = 0; i < nr_cases; i++)
		run(&cases[i]);
	skip("");
}

static void run_all_after_hotplug(int cpu)
{
	current = "hotplug";
	evidence_begin();
	if (!set_online(cpu, false)) {
		skip("needs a CPU that can go offline");
		return;
	}
	check(set_online(cpu, true));
	evidence_end();
	run_all_on(cpu);
}

/* The cases that end in an oops have to be asked for. */
static void add_case(struct user_case c, const char *prefix)
{
	if (strncmp(c.name, prefix, strlen(prefix)) || (!*prefix && !strncmp(c.name, "oops.", 5)))
		return;
	if (nr_cases == MAX_CASES)
		ksft_exit_fail_msg("too many cases\n");
	cases[nr_cases++] = c;
}

static void add_cases(const char *prefix)
{
	const struct user_case *suites[] = { devmem_cases, device_cases, pac_cases, sysfs_cases };
	struct dirent **files;
	int count = module_load(&files);

	if (count < 0)
		ksft_exit_fail_msg("cannot load hilps_test.ko and list its cases: %m\n");
	atexit(module_unload);

	for (int i = 0; i < count; i++)
		add_case((struct user_case){ files[i]->d_name }, prefix);
	for (size_t i = 0; i < ARRAY_SIZE(suites); i++)
		for (const struct user_case *c = suites[i]; c->name; c++)
			add_case(*c, prefix);
	if (!nr_cases)
		ksft_exit_fail_msg("no case starts with '%s'\n", prefix);
}

/* One result for each case on the first CPU, and then one for each other CPU. */
static void run_everywhere(const cpu_set_t *cpus)
{
	int first = 0, last;
	char name[32];

	while (!CPU_ISSET(first, cpus))
		first++;
	move_to(first);
	for (int i = 0; i < nr_cases; i++) {
		run(&cases[i]);
		report(cases[i].name);
	}

	last = first;
	for (int cpu = first + 1; cpu < CPU_SETSIZE; cpu++) {
		if (!CPU_ISSET(cpu, cpus))
			continue;
		run_all_on(cpu);
		snprintf(name, sizeof(name), "cpus.all_on_cpu%d", cpu);
		report(name);
		last = cpu;
	}

	move_to(first);
	run_all_after_hotplug(last);
	report("cpus.all_after_hotplug");
}

int main(int argc, char **argv)
{
	cpu_set_t cpus;

	begin_tests();
	if (sched_getaffinity(0, sizeof(cpus), &cpus))
		ksft_exit_fail_msg("cannot list the CPUs: %m\n");

	add_cases(argc > 1 ? argv[1] : "");
	ksft_set_plan(nr_cases + CPU_COUNT(&cpus));
	ksft_print_msg("mode %s\n", mode);
	run_everywhere(&cpus);
	ksft_finished();
}
