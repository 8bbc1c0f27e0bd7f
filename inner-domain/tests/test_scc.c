// SPDX-License-Identifier: GPL-2.0-only
/* Sealed modules, under a kernel that lies. After "scc_", each name has its rule. */
#include "player.h"

static struct module one, other;

static void invoke(struct module *module)
{
	memset(arguments(), 0, HILPS_SCC_MAX_PARAMS * sizeof(u64));
	EXPECT(SCC(module, INVOKE, 0, 0) == HILPS_AGAIN);
}

static void start(struct module *module)
{
	module_start(module);
	invoke(module);
}

static u64 touch(struct module *module, u64 va, u64 *word, enum touch how)
{
	u64 outcome = module_touch(module, va, word, how);

	if (outcome != (HILPS_NEEDS_PAGE | (va & -FRAME)))
		return outcome;
	if (va - M_STACK < M_PAGES * FRAME)
		EXPECT(!module_load(module, va & -FRAME));
	else
		EXPECT(!SCC(module, LOAD, va & -FRAME, HILPS_NO_FRAME));
	return module_touch(module, va, word, how);
}

static u64 get(struct module *module, u64 va)
{
	u64 word;

	EXPECT(touch(module, va, &word, TOUCH_LOAD) == HILPS_AGAIN);
	return word;
}

static void put(struct module *module, u64 va, u64 word)
{
	EXPECT(touch(module, va, &word, TOUCH_STORE) == HILPS_AGAIN);
}

static u64 evict(struct module *module, u64 va)
{
	EXPECT(module_evict(module, va) == HILPS_AGAIN);
	return module_evict(module, va);
}

/* The core's own checks then find any count that has been left. */
#define MODULE_TEST(id)								\
	static void id(void);							\
	TEST(scc_##id, ENFORCE)							\
	{									\
		boot_for_modules();						\
		start(&one);							\
		id();								\
		module_end(&one);						\
		unwind_processes();						\
	}									\
	static void id(void)

static bool crashes(u64 va, enum touch how)
{
	bool crashed;

	start(&other);
	crashed = touch(&other, va, &(u64){ 0 }, how) == HILPS_TRAP;
	if (crashed)
		REFUSED(RESUME, SCC(&other, RESUME, 0, 0));
	module_end(&other);
	return crashed;
}

MODULE_TEST(program_has_its_own_pages_with_their_own_rights)
{
	EXPECT(get(&one, M_TEXT) == MARK(0) && get(&one, M_DATA) == MARK(2));
	EXPECT(!get(&one, M_STACK) && !get(&one, M_END - 8) && !get(&one, HILPS_SCC_WINDOW - 8));

	EXPECT(!crashes(M_TEXT, TOUCH_FETCH) && !crashes(M_DATA, TOUCH_STORE));
	EXPECT(crashes(M_TEXT, TOUCH_STORE) && crashes(M_CONSTANTS, TOUCH_STORE));
	EXPECT(crashes(M_CONSTANTS, TOUCH_FETCH) && crashes(M_DATA, TOUCH_FETCH));
	EXPECT(crashes(M_STACK - 8, TOUCH_LOAD) && crashes(M_END, TOUCH_LOAD));
	EXPECT(crashes(HILPS_SCC_WINDOW, TOUCH_LOAD) && crashes(HILPS_INNER_BASE, TOUCH_LOAD));
}

static void expect_verdict(enum hilps_verdict verdict)
{
	EXPECT(module_open(&other) == HILPS_WITH_NUMBER(HILPS_FAILED, verdict) && BROKE(PROGRAM));
	module_describe(&other);
}

MODULE_TEST(program_needs_a_sound_manifest)
{
	struct hilps_manifest *manifest = &other.header.manifest;
	u32 *const counts[] = {
		&manifest->data_page, &manifest->zero_pages, &manifest->stack_pages,
		&manifest->nr_entries,
	};

	module_describe(&other);
	for (size_t i = 0; i < COUNT(counts); i++) {
		*counts[i] = ~0U;
		module_sign(&other, "developer");
		expect_verdict(HILPS_CONTAINER_MALFORMED);
	}
	other.header.container.kind = HILPS_CONTAINER_PROGRAM;
	module_sign(&other, "developer");
	expect_verdict(HILPS_CONTAINER_MALFORMED);

	module_sign(&other, "developer");
	manifest->entries[0].address += 4;
	expect_verdict(HILPS_CONTAINER_FORGED);

	/* Nor does a module start as a process, where the kernel would choose its input. */
	memcpy(arguments(), &one.header, sizeof(one.header));
	while (protect_op(0, HILPS_OPEN, 0, 0) == HILPS_NEEDS_FRAMES)
		EXPECT(!supply_frame());
	EXPECT(BROKE(PROGRAM));
}

MODULE_TEST(resume_only_at_a_listed_entry_or_where_it_stopped)
{
	EXPECT(went_on.regs.pc == M_START && went_on.regs.x[0] == M_ENTRY);
	EXPECT(went_on.regs.sp == M_TEXT && !(went_on.regs.pstate & 0x1f));
	REFUSED(RESUME, SCC(&one, INVOKE, 0, 0));

	EXPECT(module_svc(&one, HILPS_SVC_CALL) == HILPS_SYSCALL && arguments()[1] == 1);
	REFUSED(RESUME, SCC(&one, INVOKE, 0, 0));
	REFUSED(GRANT, SCC(&one, RESUME, 5, HILPS_SCC_MAX_MESSAGE + 1));
	EXPECT(SCC(&one, RESUME, 5, 6) == HILPS_AGAIN && went_on.regs.pc == M_START + 4);
	EXPECT(SCC(&one, RESUME, 7, 8) == HILPS_AGAIN);
	EXPECT(went_on.regs.x[0] == 5 && went_on.regs.x[1] == 6);

	EXPECT(module_svc(&one, HILPS_SVC_RETURN) == HILPS_DONE && arguments()[8] == 16);
	REFUSED(RESUME, SCC(&one, RESUME, 0, 0));
	REFUSED(RESUME, SCC(&one, INVOKE, 1, 0));
	invoke(&one);
	EXPECT(module_svc(&one, 172) == HILPS_TRAP);
	REFUSED(RESUME, SCC(&one, INVOKE, 0, 0));
}

MODULE_TEST(grant_has_the_manifests_ways_and_bounded_sizes)
{
	EXPECT(!module_svc(&one, HILPS_SVC_RETURN));
	arguments()[1] = HILPS_SCC_MAX_SIZE + 1;
	REFUSED(GRANT, SCC(&one, INVOKE, 0, 0));
	arguments()[1] = HILPS_SCC_MAX_SIZE;
	arguments()[2] = 8;
	EXPECT(SCC(&one, INVOKE, 0, 0) == HILPS_AGAIN);
	EXPECT(went_on.regs.x[1] == (HILPS_SCC_IN | HILPS_SCC_SHARED << 8));
	EXPECT(went_on.regs.x[3] == HILPS_SCC_MAX_SIZE && !went_on.regs.x[4]);
}

MODULE_TEST(grant_of_the_window_takes_only_ordinary_memory)
{
	REFUSED(GRANT, SCC(&one, MAP, HILPS_SCC_WINDOW - FRAME, SHARED_FRAME));
	REFUSED(GRANT, SCC(&one, MAP, HILPS_SCC_WINDOW_END, SHARED_FRAME));
	REFUSED(HIDDEN, SCC(&one, MAP, HILPS_SCC_WINDOW, one.handle));
	REFUSED(HIDDEN, SCC(&one, MAP, HILPS_SCC_WINDOW, INNER_START));
	REFUSED(TABLES, SCC(&one, MAP, HILPS_SCC_WINDOW, VMALLOC_TABLE));
	REFUSED(FRAMES, SCC(&one, MAP, HILPS_SCC_WINDOW, HIGH_DEVICE));

	EXPECT(!SCC(&one, MAP, HILPS_SCC_MESSAGE, SHARED_FRAME));
	EXPECT(!SCC(&one, MAP, HILPS_SCC_WINDOW, SHARED_FRAME));
	REFUSED(CALL, SCC(&one, MAP, HILPS_SCC_WINDOW, SHARED_FRAME));
	REFUSED(STALE, protect_op(SHARED_FRAME, HILPS_GIVE_FRAME, 0, 0));
	put(&one, HILPS_SCC_WINDOW, 77);
	EXPECT(ram_read(SHARED_FRAME) == 77);

	EXPECT(!SCC(&one, MAP, HILPS_SCC_WINDOW, HILPS_NO_FRAME));
	EXPECT(touch(&one, HILPS_SCC_WINDOW, &(u64){ 0 }, TOUCH_LOAD) == HILPS_TRAP);
}

static u64 ask_for(struct module *module, enum hilps_svc number)
{
	EXPECT(module_svc(module, number) == HILPS_AGAIN);
	return went_on.regs.x[3];
}

static u64 key_for(const char *developer, const char *id)
{
	u64 key;

	module_describe(&other);
	memcpy(other.header.manifest.id, id, strlen(id) + 1);
	other.header.manifest.zero_pages++;
	module_sign(&other, developer);
	EXPECT(!module_open(&other));
	invoke(&other);
	key = ask_for(&other, HILPS_SVC_KEY);
	module_end(&other);
	return key;
}

MODULE_TEST(hidden_key_is_for_one_developer_and_id)
{
	u64 key = ask_for(&one, HILPS_SVC_KEY);

	EXPECT(key_for("developer", "module") == key);
	EXPECT(key_for("rival", "module") != key && key_for("developer", "modules") != key);
	EXPECT(ask_for(&one, HILPS_SVC_RANDOM) != ask_for(&one, HILPS_SVC_RANDOM));
}

MODULE_TEST(hidden_from_the_next_module_on_the_core)
{
	start(&other);
	put(&other, M_ZEROES, 0);
	put(&one, M_ZEROES, MARK(9));
	EXPECT(!get(&other, M_ZEROES) && get(&one, M_ZEROES) == MARK(9));
	module_end(&other);
}

static char flushes[16];

static void note_flush(const char *step)
{
	if (!strncmp(step, "hw_flush", 8))
		strncat(flushes, step + 9, 1);
}

/* The frame of a page that has gone is used again. Only code needs the "d" and "i" caches. */
MODULE_TEST(hidden_pages_move_without_a_flush_on_other_cores)
{
	put(&one, M_DATA, MARK(9));
	EXPECT(!evict(&one, M_DATA));
	machine.meddle = note_flush;
	EXPECT(get(&one, M_TEXT) == MARK(0) && evict(&one, M_TEXT) == HILPS_SKIP);
	EXPECT(get(&one, M_DATA) == MARK(9) && !strcmp(flushes, "di"));
	machine.meddle = NULL;
}

MODULE_TEST(page_stays_while_used_and_is_written_only_if_dirty)
{
	put(&one, M_DATA, MARK(9));
	EXPECT(module_evict(&one, M_DATA) == HILPS_AGAIN);
	get(&one, M_DATA);
	EXPECT(module_evict(&one, M_DATA) == HILPS_AGAIN);
	EXPECT(SCC(&one, EVICT, M_DATA, HILPS_NO_FRAME) == HILPS_NEEDS_PAGE);
	EXPECT(module_evict(&one, M_DATA) == HILPS_DONE);

	EXPECT(get(&one, M_DATA) == MARK(9) && evict(&one, M_DATA) == HILPS_SKIP);
	EXPECT(get(&one, M_DATA) == MARK(9));
}

MODULE_TEST(page_comes_back_only_as_its_own_last_version)
{
	static struct copy wrong[5], right;

	wrong[0] = *copy_of(&one, M_DATA);
	start(&other);
	for (int i = 1; i < 4; i++) {
		struct module *module = i == 1 ? &other : &one;
		u64 va = i == 3 ? M_ZEROES : M_DATA;

		put(module, va, MARK(i));
		EXPECT(!evict(module, va));
		wrong[i] = *copy_of(module, va);
	}
	*copy_of(&one, M_DATA) = wrong[1];
	REFUSED(PAGE, module_load(&one, M_DATA));
	*copy_of(&one, M_DATA) = wrong[2];

	put(&one, M_DATA, MARK(9));
	EXPECT(!evict(&one, M_DATA));
	right = *copy_of(&one, M_DATA);
	wrong[4] = right;
	wrong[4].bytes[FRAME - 1] ^= 1;
	for (size_t i = 0; i < COUNT(wrong); i++) {
		*copy_of(&one, M_DATA) = wrong[i];
		REFUSED(PAGE, module_load(&one, M_DATA));
	}
	*copy_of(&one, M_DATA) = right;
	EXPECT(get(&one, M_DATA) == MARK(9));

	/* Nor does it turn back into zeroes. */
	REFUSED(FRAMES, SCC(&one, LOAD, M_ZEROES, HILPS_NO_FRAME));
	module_end(&other);
}

MODULE_TEST(page_moves_only_through_ordinary_memory)
{
	REFUSED(HIDDEN, SCC(&one, LOAD, M_DATA, one.handle));
	put(&one, M_DATA, MARK(9));
	EXPECT(module_evict(&one, M_DATA) == HILPS_AGAIN);
	REFUSED(HIDDEN, SCC(&one, EVICT, M_DATA, one.handle));
	REFUSED(HIDDEN, SCC(&one, EVICT, M_DATA, INNER_START));
	REFUSED(TABLES, SCC(&one, EVICT, M_DATA, VMALLOC_TABLE));
	REFUSED(FRAMES, SCC(&one, EVICT, M_DATA, SHARED_FRAME + 8));
	EXPECT(get(&one, M_DATA) == MARK(9));
}

MODULE_TEST(call_with_a_wrong_handle_or_page)
{
	REFUSED(CALL, enter(HILPS_CALL_SCC, SHARED_FRAME | HILPS_SCC_END, 0, 0));
	REFUSED(CALL, protect_op(one.handle, HILPS_END_SPACE, 0, 0));
	start(&other);
	module_end(&other);
	REFUSED(CALL, SCC(&other, RESUME, 0, 0));

	get(&one, M_DATA);
	EXPECT(!SCC(&one, MAP, HILPS_SCC_WINDOW, SHARED_FRAME));
	REFUSED(CALL, scc_served(&one, HILPS_SCC_END + 1, M_DATA, 0));
	REFUSED(CALL, module_load(&one, M_DATA));
	REFUSED(CALL, module_load(&one, M_ZEROES + 8));
	REFUSED(CALL, SCC(&one, LOAD, M_END, HILPS_NO_FRAME));
	REFUSED(CALL, module_evict(&one, M_TEXT));
	REFUSED(CALL, SCC(&one, EVICT, HILPS_SCC_WINDOW, SHARED_FRAME));
}

static void meddle_with_one(void)
{
	for (u64 op = HILPS_SCC_LOAD; op <= HILPS_SCC_END; op++)
		REFUSED(CALL, scc_served(&one, op, M_DATA, SHARED_FRAME));
	invoke(&other);
}

MODULE_TEST(call_while_it_runs_or_ends)
{
	module_start(&other);
	meanwhile = meddle_with_one;
	EXPECT(SCC(&one, RESUME, 0, 0) == HILPS_AGAIN && !meanwhile);
	module_end(&other);

	get(&one, M_DATA);
	EXPECT(SCC(&one, END, 0, 0) == HILPS_AGAIN);
	REFUSED(RESUME, module_load(&one, M_STACK));
}
