// SPDX-License-Identifier: GPL-2.0-only
/* Look for a module's key. As a control, a search finds it once the module lets it out. */
#include <sched.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>

#include "scc.h"

static u64 seed;

static int hide_secret(u32 share)
{
	int scc = register_subject(share);

	check(getrandom(&seed, sizeof(seed), 0) == sizeof(seed));
	if (scc >= 0)
		ask(scc, "hide", seed, 0);
	return scc;
}

static void leak(int scc)
{
	check(!invoke(scc, &CALL("leak", OUTPUT(map_pages(1), 2 * sizeof(u64)))));
}

static void from_the_kernel(void)
{
	int scc = hide_secret(0);

	check(!spy(SPY_SEARCH_RAM, seed, 0));
	check(!spy(SPY_SEARCH_ALIAS, seed, spy_on(scc, SPY_SCC_HANDLE, 0, 0, 0) / PAGE));
	expect_refusal("set_entry", "hidden");
	leak(scc);
	check(spy(SPY_SEARCH_RAM, seed, 0));
	close(scc);
}

static long search_own_memory(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned long start, end;
	char rights[8];
	long count = 0;

	while (fscanf(maps, "%lx-%lx %7s%*[^\n]", &start, &end, rights) == 3)
		if (rights[1] == 'w')
			count += secrets_in((void *)start, end - start, seed);
	fclose(maps);
	return count;
}

static void from_the_application(void)
{
	int scc = hide_secret(0);

	check(!search_own_memory());
	leak(scc);
	check(search_own_memory());
	close(scc);
}

static long search_cpu(int scc, const char *entry)
{
	struct spy_request request = { seed, .scc = scc, .a = entry_number(entry) };

	return spy_with(SPY_SCC_SEARCH_CPU, &request);
}

static void from_the_cpu(void)
{
	int scc = hide_secret(0);

	check(!search_cpu(scc, "hide") && search_cpu(scc, "leak_as_sizes"));
	close(scc);
}

/* The application gets its own back, from the registers in which the module leaves its secret. */
static void from_the_registers(void)
{
	struct hilps_scc_invocation call = CALL("hide", WORDS(1, 0));
	const u64 before[6] = { 1, 2, 3, 4, 5, 6 };
	int scc = register_subject(0);
	u64 after[6];

	asm volatile("	ldp	q0, q8, [%[before]]\n"
		     "	ldp	x6, x7, [%[before], #32]\n"
		     "	mov	x0, %[scc]\n"
		     "	mov	x1, %[command]\n"
		     "	mov	x2, %[call]\n"
		     "	mov	x8, %[number]\n"
		     "	svc	#0\n"
		     "	stp	q0, q8, [%[after]]\n"
		     "	stp	x6, x7, [%[after], #32]"
		     : : [before] "r" (before), [after] "r" (after), [scc] "r" ((long)scc),
			 [command] "r" (HILPS_IOC_INVOKE), [call] "r" (&call),
			 [number] "i" (SYS_ioctl)
		     : "x0", "x1", "x2", "x6", "x7", "x8", "v0", "v8", "memory");
	check(!memcmp(before, after, sizeof(after)) && ask(scc, "search", 1, 0) == 1);
	close(scc);
}

/* On one CPU, so that a stale TLB entry would show. The other has the same addresses. */
static void from_another_module(void)
{
	cpu_set_t all, one;
	int scc, other;

	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	check(!sched_getaffinity(0, sizeof(all), &all) && !sched_setaffinity(0, sizeof(one), &one));
	other = register_subject(0);
	scc = hide_secret(0);
	check(!ask(other, "search", seed, 0) && ask(scc, "search", seed, 0) == 1);
	close(scc);
	close(other);
	check(!sched_setaffinity(0, sizeof(all), &all));
}

static void once_evicted(void)
{
	int scc = hide_secret(HILPS_SCC_MIN_SHARE);

	if (scc < 0)
		return;
	ask(scc, "sweep", 1, 0);
	check(spy_on(scc, SPY_SCC_SAVE, ask(scc, "find_table", 0, 0), 0, 0));
	check(!spy(SPY_SEARCH_RAM, seed, 0) && ask(scc, "search", seed, 0) == 1);
	close(scc);
}

static void once_unregistered(void)
{
	close(hide_secret(0));
	check(!spy(SPY_SEARCH_RAM, seed, 0));
}

static u64 key_digest(const char *options)
{
	u64 digest;
	int scc;

	check(!shell(SEAL " %s subject other.scc", options));
	scc = register_file("other.scc", 0, 0);
	digest = ask(scc, "key_digest", 0, 0);
	close(scc);
	return digest;
}

static void sealing_key(void)
{
	u64 own = key_digest("-s signer -i subject");

	check(!shell("hilps-protect signer-key rival"));
	check(key_digest("-s signer -i subject --stack 8192") == own);
	check(key_digest("-s signer -i subject2") != own);
	check(key_digest("-s rival -i subject") != own);
}

const struct scc_case secret_cases[] = {
	{ "secret.from_the_kernel",	 from_the_kernel },
	{ "secret.from_the_application", from_the_application },
	{ "secret.from_the_cpu",	 from_the_cpu },
	{ "secret.from_the_registers",	 from_the_registers },
	{ "secret.from_another_module",	 from_another_module },
	{ "secret.once_evicted",	 once_evicted },
	{ "secret.once_unregistered",	 once_unregistered },
	{ "secret.sealing_key",		 sealing_key },
	{}
};
