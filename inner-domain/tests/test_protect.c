// SPDX-License-Identifier: GPL-2.0-only
/* Protected processes, under a kernel that lies. After "protect_", each name has its rule. */
#include "process.h"

#define DATA		(STACK + 0x100)
#define TID		(STACK + 0x800)
#define THREAD_FLAGS	(CLONE_VM | CLONE_CHILD_CLEARTID)

#define OP(handle, op, a, b)	served(HILPS_CALL_PROTECT, (handle) | HILPS_##op, a, b)
#define SYS(nr, ...)		make_call(NR_##nr, (u64 [6]) { __VA_ARGS__ })
/* A call that changes the mappings. Returns what the process gets for the kernel's @result. */
#define CHANGE(result, nr, ...)	change(SYS(nr, __VA_ARGS__), result)
#define PUT(va, ...)		put(va, (u64[]){ __VA_ARGS__ }, sizeof((u64[]){ __VA_ARGS__ }))

#define COPIED(size, outcome)	EXPECT((outcome) == HILPS_WITH_NUMBER(HILPS_DONE, size))

/* Whom the helpers are about. */
static u64 space, thread, child, child_space;
/* The registers with which a thread last went on. */
static struct context seen;
/* The status of the last HILPS_FINISH. */
static u64 finish_status;

static struct script {
	u64 nr, *args;		/* a system call */
	u64 va, size;		/* or an access */
	void *buffer;
	enum touch how;
	void (*meanwhile)(void);	/* on another CPU */
} script;

static bool play(int cpu, struct context *context)
{
	const struct script now = script;
	void *memory;

	seen = *context;
	if (now.meanwhile) {
		on_cpu++;
		now.meanwhile();
		on_cpu--;
	}
	if (now.args) {
		for (int i = 0; i < 31; i++)
			context->regs.x[i] = i < 6 ? now.args[i] : MARK(i);
		context->regs.x[8] = now.nr;
		context->regs.pc += 4;
		context->fp.v[63] = MARK(63);
		context->esr = ESR_SVC;
	}
	if (!now.size)
		return now.args;

	memory = private_touch(cpu, context, now.va, now.how);
	if (memory && now.how == TOUCH_STORE)
		memcpy(memory, now.buffer, now.size);
	else if (memory)
		memcpy(now.buffer, memory, now.size);
	return !memory;
}

/* Repeat a call for as long as it has needs that can be met. */
static u64 served(u64 nr, u64 a0, u64 a1, u64 a2)
{
	u8 page[sizeof(container)];

	memcpy(page, arguments(), sizeof(page));
	for (int tries = 0; tries < 1000; tries++) {
		u64 outcome = enter(nr, a0, a1, a2);

		if (outcome == HILPS_NEEDS_FRAMES) {
			EXPECT(!supply_frame());
		} else if (HILPS_OUTCOME(outcome) == HILPS_NEEDS_PAGE) {
			outcome = supply_page(space, outcome);
			if (outcome == HILPS_FAILED)
				return outcome;
			if (outcome == HILPS_NEEDS_FRAMES)
				EXPECT(!supply_frame());
		} else if (HILPS_OUTCOME(outcome) != HILPS_AGAIN || nr != HILPS_CALL_PROTECT) {
			return outcome;
		}
		memcpy(arguments(), page, sizeof(page));
	}
	fail("the call never ends");
}

/* This ends any system call that the thread is in. */
static u64 follow(struct script next, u64 result)
{
	script = next;
	return served(HILPS_CALL_RUN, thread, result, 0);
}

static u64 resume(u64 result)
{
	return follow((struct script){}, result);
}

static u64 make_call(u64 nr, u64 *args)
{
	return HILPS_OUTCOME(follow((struct script){ nr, args }, 0));
}

static u64 touch(u64 va, void *buffer, u64 size, enum touch how)
{
	struct script access = { .va = va, .size = size, .buffer = buffer, .how = how };

	return HILPS_OUTCOME(follow(access, 0));
}

static void put(u64 va, void *from, u64 size)
{
	EXPECT(touch(va, from, size, TOUCH_STORE) == HILPS_AGAIN);
}

static u64 get(u64 va)
{
	u64 word;

	EXPECT(touch(va, &word, sizeof(word), TOUCH_LOAD) == HILPS_AGAIN);
	return word;
}

static u64 try(u64 va, enum touch how)
{
	return touch(va, &(u64){ 0 }, sizeof(u64), how);
}

static bool is_stopped(void)
{
	return resume(0) == HILPS_FAILED && !last_status;
}

static u64 change(u64 outcome, u64 result)
{
	EXPECT(outcome == HILPS_PREPARED_SYSCALL);
	if (OP(thread, PREPARE, 0, 0) != HILPS_SKIP)
		EXPECT(!OP(thread, FINISH, result, 0));
	finish_status = last_status;
	EXPECT(resume(0) == HILPS_AGAIN);
	last_status = finish_status;
	return seen.regs.x[0];
}

static void map(u64 va, u64 pages, u64 flags)
{
	EXPECT(CHANGE(va, MMAP, 0, pages * FRAME, RW, flags) == va);
}

static u64 copy_from(u64 va, u64 size)
{
	return served(HILPS_CALL_COPY_USER, thread, va, HILPS_COPY(HILPS_COPY_FROM, size));
}

static u64 copy_to(u64 va, u64 word, u64 size)
{
	*arguments() = word;
	return served(HILPS_CALL_COPY_USER, thread, va, HILPS_COPY(HILPS_COPY_TO, size));
}

static u64 exchange(u64 va, u32 old, u32 new)
{
	*arguments() = (u64)new << 32 | old;
	return served(HILPS_CALL_COPY_USER, thread, va, HILPS_COPY(HILPS_COPY_CMPXCHG, 4));
}

static u64 open_space(void)
{
	memcpy(arguments(), &container, sizeof(container));
	return OP(0, OPEN, 0, 0);
}

static u64 start(struct hilps_start_layout where)
{
	space = open_space();
	memcpy(arguments(), &where, sizeof(where));
	return OP(space, START, 0, 0);
}

static void new_process(void)
{
	thread = start(usual_layout);
	EXPECT(!HILPS_OUTCOME(thread));
}

/* The parent is left in its call. */
static void begin_clone(u64 flags)
{
	EXPECT(SYS(CLONE, flags, 0, TID, 0, TID) == HILPS_PREPARED_SYSCALL);
	EXPECT(!OP(thread, PREPARE, 0, 0));
	child = arguments()[0];
	child_space = arguments()[1];
	if (child_space != space)
		swap_copy(child_space, 0, space, 0, ~0ULL);
}

static void make_child(u64 flags)
{
	begin_clone(flags);
	EXPECT(!OP(thread, FINISH, 2, 0));
}

/* Enough for a fork, which then is neither cut short nor flushed by a frame being given. */
static void stock_frames(void)
{
	for (int i = 0; i < 16; i++)
		EXPECT(!supply_frame());
}

static void change_places(void)
{
	u64 other = child, other_space = child_space;

	child = thread;
	child_space = space;
	thread = other;
	space = other_space;
}

#define PROCESS_TEST(id)							\
	static void id(void);							\
	TEST(protect_##id, ENFORCE)						\
	{									\
		boot_for_processes();						\
		machine.process = play;						\
		new_process();							\
		id();								\
	}									\
	static void id(void)

PROCESS_TEST(program_starts_with_its_own_text_only)
{
	EXPECT(get(IMAGE) == MARK(0) && get(IMAGE + FRAME) == MARK(1) && seen.regs.pc == ENTRY);
	EXPECT(try(IMAGE, TOUCH_FETCH) == HILPS_AGAIN);
	EXPECT(try(IMAGE, TOUCH_STORE) == HILPS_BAD_ADDRESS);
	EXPECT(try(IMAGE + FRAME, TOUCH_FETCH) == HILPS_BAD_ADDRESS);
	EXPECT(CHANGE(0, MPROTECT, AREA, FRAME, PROT_EXEC) == (u64)-EACCES);
	EXPECT(CHANGE(ARENA, MMAP, 0, FRAME, PROT_EXEC, MAP_PRIVATE) == (u64)-EACCES);
	EXPECT(CHANGE(ARENA, MMAP, 0, FRAME, RW, MAP_PRIVATE | MAP_DENYWRITE) == (u64)-EACCES);

	container.entry += 4;
	EXPECT(open_space() == HILPS_WITH_NUMBER(HILPS_FAILED, HILPS_CONTAINER_FORGED));
	EXPECT(BROKE(PROGRAM));
}

static char steps[256];

static void note_step(const char *step)
{
	if (!strncmp(step, "hw_flush", 8))
		strncat(steps, step + 9, 1);
}

/* Hiding and revealing flush "t"lbs, then the "d"cache and "i"caches. "p" is the private TLBs. */
PROCESS_TEST(hidden_text_is_flushed_coming_and_going)
{
	get(DATA);
	machine.meddle = note_step;
	EXPECT(try(IMAGE, TOUCH_FETCH) == HILPS_AGAIN && !strcmp(steps, "tddi"));
	*steps = 0;
	EXPECT(!protect_op(swap_of(space, IMAGE)->pa, HILPS_EXPOSE, 0, 0));
	EXPECT(!strcmp(steps, "ptdi"));
}

PROCESS_TEST(hidden_frames_all_come_back)
{
	PUT(DATA, MARK(1));
	make_child(0);
	EXPECT(!OP(thread, END_THREAD, 0, 0) && !OP(space, END_SPACE, 0, 0));
	change_places();
	EXPECT(get(DATA) == MARK(1));
	EXPECT(!OP(thread, END_THREAD, 0, 0) && !OP(space, END_SPACE, 0, 0));
	unwind_processes();
}

PROCESS_TEST(hidden_frame_is_not_mapped_twice)
{
	u64 pa;

	PUT(DATA, MARK(1));
	pa = swap_of(space, DATA)->pa;
	REFUSED(HIDDEN, OP(space, MAP_PAGE, STACK + FRAME, pa));
	REFUSED(HIDDEN, OP(space, MAP_PAGE, STACK + FRAME, thread));
	REFUSED(HIDDEN, OP(space, MAP_PAGE, AREA | HILPS_SHARED_PAGE, pa));
	REFUSED(HIDDEN, OP(pa, GIVE_FRAME, 0, 0));
	EXPECT(OP(thread, EXPOSE, 0, 0) == HILPS_SKIP && get(DATA) == MARK(1));
}

static void swap_out(void)
{
	EXPECT(!HILPS_OUTCOME(OP(space, EVICT, 0, ~0ULL)));
}

static void expect_bad_page(const struct swap *other)
{
	memcpy(swap_of(space, DATA)->bytes, other->bytes, FRAME);
	REFUSED(PAGE, try(DATA, TOUCH_LOAD));
	EXPECT(is_stopped());
	EXPECT(!OP(thread, END_THREAD, 0, 0) && !OP(space, END_SPACE, 0, 0));
	unwind_processes();
}

PROCESS_TEST(page_of_an_older_version)
{
	struct swap old;

	PUT(DATA, MARK(1));
	swap_out();
	old = *swap_of(space, DATA);
	EXPECT(get(DATA) == MARK(1));
	swap_out();
	expect_bad_page(&old);
}

PROCESS_TEST(page_from_another_address)
{
	PUT(DATA, MARK(1));
	PUT(DATA + FRAME, MARK(1));
	swap_out();
	expect_bad_page(swap_of(space, DATA + FRAME));
}

PROCESS_TEST(page_that_is_writable_is_not_copied)
{
	u64 pa;

	PUT(DATA, MARK(1));
	pa = free_frame();
	EXPECT(OP(space, MAP_PAGE, STACK | HILPS_FOR_WRITE, pa) == HILPS_SKIP);
	EXPECT(OP(space, MAP_PAGE, STACK | HILPS_COPY_PAGE, pa) == HILPS_SKIP);
	EXPECT(is_visible(pa) && get(DATA) == MARK(1));
}

PROCESS_TEST(page_with_nothing_to_copy)
{
	u64 pa;

	PUT(DATA, MARK(1));
	swap_out();
	pa = free_frame();
	EXPECT(OP(space, MAP_PAGE, STACK | HILPS_COPY_PAGE, pa) == HILPS_SKIP);
	EXPECT(OP(space, MAP_PAGE, (STACK + FRAME) | HILPS_COPY_PAGE, pa) == HILPS_SKIP);
	EXPECT(is_visible(pa) && get(DATA) == MARK(1));
}

PROCESS_TEST(page_parts_after_a_fork)
{
	const u64 need = STACK | HILPS_FOR_WRITE | HILPS_COPY_PAGE;

	PUT(DATA, MARK(1), MARK(2));
	stock_frames();
	PUT(DATA, MARK(1));
	make_child(0);
	PUT(DATA + 8, MARK(3));
	change_places();
	EXPECT(get(DATA + 8) == MARK(2));

	/* By a copy, and then by taking over the frame that is left. */
	make_child(0);
	EXPECT(get(DATA) == MARK(1) && !OP(space, MAP_PAGE, need, free_frame()));
	PUT(DATA, MARK(4));
	change_places();
	EXPECT(get(DATA) == MARK(1));
	PUT(DATA, MARK(5));
	change_places();
	EXPECT(get(DATA) == MARK(4) && get(DATA + 8) == MARK(2));
}

PROCESS_TEST(page_need_is_stale)
{
	const u64 need = ARENA | HILPS_FOR_WRITE, shared = need | HILPS_SHARED_PAGE;

	map(ARENA, 1, MAP_SHARED);
	EXPECT(protect_op(space, HILPS_MAP_PAGE, need, POOL(1)) == (shared | HILPS_NEEDS_PAGE));
	PUT(ARENA, 1);
	EXPECT(ram_read(SHARED_FRAME) == 1 && !CHANGE(0, MUNMAP, ARENA, FRAME));
	EXPECT(try(ARENA, TOUCH_LOAD) == HILPS_BAD_ADDRESS);
	EXPECT(OP(space, MAP_PAGE, shared, SHARED_FRAME) == (need | HILPS_BAD_ADDRESS));

	map(ARENA, 1, ANONYMOUS);
	EXPECT(protect_op(space, HILPS_MAP_PAGE, shared, SHARED_FRAME) ==
	       (need | HILPS_NEEDS_PAGE));
	PUT(ARENA, MARK(1));
	EXPECT(is_visible(SHARED_FRAME) && ram_read(SHARED_FRAME) == 1);
}

PROCESS_TEST(grant_has_one_way_one_range_and_one_call)
{
	PUT(DATA, MARK(1), MARK(2), MARK(3));
	EXPECT(SYS(WRITE, 1, DATA + 8, 8, MARK(3), MARK(4), MARK(5)) == HILPS_SYSCALL);
	COPIED(8, copy_from(DATA + 8, 64));
	REFUSED(GRANT, copy_from(DATA + 7, 2));
	REFUSED(GRANT, copy_from(DATA + 16, 1));
	REFUSED(GRANT, copy_to(DATA + 8, 0, 8));
	REFUSED(GRANT, exchange(DATA + 8, 0, 0));
	resume(8);
	REFUSED(GRANT, copy_from(DATA + 8, 8));

	SYS(READ, 0, DATA, 8);
	REFUSED(GRANT, copy_from(DATA, 8));
	COPIED(8, copy_to(DATA, 7, 16));
	EXPECT(get(DATA) == 7 && get(DATA + 8) == MARK(2));
}

PROCESS_TEST(grant_covers_all_of_an_exchange)
{
	/* FUTEX_LOCK_PI, on a word that is not aligned. */
	SYS(FUTEX, DATA + 2, 6);
	REFUSED(GRANT, exchange(DATA + 4, 0, ~0U));
	EXPECT(!get(DATA));
}

PROCESS_TEST(grant_of_a_string_ends_at_its_nul)
{
	const u64 name = STACK + FRAME - 3;

	put(name, "abc", 3);
	PUT(name + 3, 'd', MARK(1));
	SYS(OPENAT, 0, name);
	REFUSED(GRANT, copy_from(name - 1, 8));
	REFUSED(GRANT, copy_from(name + 3, 8));
	COPIED(3, copy_from(name, 64));
	COPIED(2, copy_from(name + 3, 64));
	COPIED(1, copy_from(name + 4, 64));
	REFUSED(GRANT, copy_from(name + 5, 1));
	REFUSED(GRANT, copy_to(name, 0, 1));
}

PROCESS_TEST(grant_of_strings_ends_at_their_null)
{
	const u64 a = DATA + 0x100, b = a + 8, c = b + 8;

	PUT(a, 'a', 'b', 'c');
	PUT(DATA, a, b, 0, c);
	SYS(EXECVE, 0, DATA);
	REFUSED(GRANT, copy_from(a, 8));
	REFUSED(GRANT, copy_from(DATA + 8, 8));
	REFUSED(GRANT, copy_from(DATA, 64));
	COPIED(8, copy_from(DATA, 8));
	REFUSED(GRANT, copy_from(DATA + 4, 8));
	COPIED(2, copy_from(a, 64));
	REFUSED(GRANT, copy_to(a, 0, 1));
	COPIED(8, copy_from(DATA + 8, 8));
	REFUSED(GRANT, copy_from(a, 8));
	COPIED(2, copy_from(b, 64));

	/* The next call does not inherit the last string. */
	resume(-ENOENT);
	SYS(EXECVE, 0, DATA + 16);
	REFUSED(GRANT, copy_from(b, 8));
	COPIED(8, copy_from(DATA + 16, 8));
	REFUSED(GRANT, copy_from(DATA + 24, 8));
	REFUSED(RESULT, resume(0));
}

PROCESS_TEST(grant_of_a_vector_ends_with_each_buffer)
{
	const u64 a = DATA + FRAME, b = a + 16, c = b + 16;

	PUT(DATA, a, 5, b, 3, c, 8);
	SYS(READV, 0, DATA, 2);
	COPIED(32, copy_from(DATA, 64));
	swap_out();
	COPIED(3, copy_to(b, ~0ULL, 8));
	COPIED(5, copy_to(a, ~0ULL, 8));
	REFUSED(GRANT, copy_to(a + 5, 0, 1));
	REFUSED(GRANT, copy_to(c, 0, 1));
	REFUSED(GRANT, copy_to(DATA, c, 8));
	REFUSED(GRANT, copy_from(a, 1));
	EXPECT(resume(8) == HILPS_AGAIN && get(a) == 0xffffffffff && get(b) == 0xffffff);

	SYS(READV, 0, DATA, 2);
	REFUSED(RESULT, resume(9));
	EXPECT(is_stopped());
}

PROCESS_TEST(grant_clears_the_tid_once_and_only_with_zero)
{
	PUT(TID, ~0ULL);
	make_child(THREAD_FLAGS);
	change_places();
	REFUSED(GRANT, copy_from(TID, 4));
	REFUSED(GRANT, copy_to(TID, 0, 8));
	REFUSED(GRANT, exchange(TID, ~0U, 1));
	EXPECT(resume(0) == HILPS_AGAIN);
	COPIED(4, copy_to(TID, 7, 4));
	REFUSED(GRANT, copy_to(TID, 0, 4));
	REFUSED(RESUME, resume(0));
	change_places();
	EXPECT(get(TID) == 0xffffffff00000000);
}

/* A list of two, and one that is pending. Each futex follows its link. */
#define HEAD		(DATA + 0x200)
#define NODE(n)		(DATA + 0x300 + 16 * (n))
#define FUTEX(n)	(NODE(n) + 8)

static void hold_futexes(void)
{
	PUT(HEAD, NODE(0), 8, NODE(2));
	PUT(NODE(0), NODE(1) | 1, 5, HEAD, 5, MARK(1), 5);
	SYS(SET_ROBUST_LIST, HEAD, 24);
	SYS(SET_TID_ADDRESS, TID);
}

PROCESS_TEST(grant_allows_one_robust_walk)
{
	hold_futexes();
	SYS(EXIT);
	REFUSED(GRANT, copy_from(NODE(0), 8));
	COPIED(8, copy_from(HEAD, 8));
	COPIED(16, copy_from(HEAD + 8, 64));
	REFUSED(GRANT, copy_from(NODE(1), 8));
	REFUSED(GRANT, copy_from(FUTEX(0), 4));
	COPIED(8, copy_from(NODE(0), 8));
	COPIED(4, copy_from(FUTEX(0), 8));
	REFUSED(GRANT, copy_to(FUTEX(0), 0, 4));
	COPIED(8, copy_from(NODE(1), 8));
	REFUSED(GRANT, exchange(FUTEX(0), 5, 0));

	COPIED(8, copy_from(HEAD, 8));
	REFUSED(GRANT, copy_from(NODE(0), 8));
	REFUSED(GRANT, copy_from(NODE(2), 8));
	REFUSED(GRANT, copy_to(HEAD, 0, 8));
}

PROCESS_TEST(grant_of_a_futex_ends_with_its_exchange)
{
	hold_futexes();
	COPIED(8, copy_from(HEAD, 8));
	COPIED(8, copy_from(NODE(0), 8));
	for (int n = 0; n <= 2; n += 2) {
		COPIED(4, exchange(FUTEX(n), 4, 6));
		EXPECT((u32)*arguments() == 5);
		COPIED(4, exchange(FUTEX(n), 5, 6));
		REFUSED(GRANT, exchange(FUTEX(n), 6, 7));
		REFUSED(GRANT, copy_from(FUTEX(n), 4));
	}
	/* The pending one is the last. */
	REFUSED(GRANT, copy_from(NODE(1), 8));
	COPIED(4, copy_to(TID, 0, 4));
}

PROCESS_TEST(grant_of_any_kind_ends_with_the_tid)
{
	hold_futexes();
	SYS(WRITE, 1, DATA, 8);
	COPIED(4, copy_to(TID, 0, 4));
	REFUSED(GRANT, copy_from(DATA, 8));
	REFUSED(GRANT, copy_from(HEAD, 8));
	REFUSED(GRANT, exchange(FUTEX(2), 5, 0));
}

static void disturb(void)
{
	REFUSED(GRANT, copy_to(TID, 0, 4));
	REFUSED(GRANT, copy_from(HEAD, 8));
	REFUSED(GRANT, copy_from(DATA, 8));
	REFUSED(RESUME, resume(0));
	REFUSED(CALL, OP(thread, END_THREAD, 0, 0));
}

PROCESS_TEST(grant_is_not_for_a_thread_that_runs_or_maps)
{
	hold_futexes();
	SYS(WRITE, 1, DATA, 8);
	EXPECT(follow((struct script){ .meanwhile = disturb }, 0) == HILPS_AGAIN);
	SYS(MUNMAP, ARENA, FRAME);
	EXPECT(!OP(thread, PREPARE, 0, 0));
	REFUSED(GRANT, copy_to(TID, 0, 4));
}

static u64 deliver(int number, u64 handler)
{
	struct hilps_signal signal = { { number, .code = 1, .address = 1 }, .mask = 0x55 };

	memcpy(arguments(), &signal, sizeof(signal));
	return served(HILPS_CALL_RUN, thread, 0, handler);
}

static void set_handler(int number, u64 handler, u64 flags)
{
	PUT(DATA, handler, flags);
	EXPECT(SYS(SIGACTION, number, DATA, DATA + 32, 8) == HILPS_SYSCALL);
}

PROCESS_TEST(resume_never_follows_a_last_grant)
{
	set_handler(SIGUSR1, HANDLER, 0);
	hold_futexes();
	COPIED(8, copy_from(HEAD, 8));
	REFUSED(RESUME, resume(0));
	REFUSED(RESUME, deliver(SIGUSR1, HANDLER));
	REFUSED(CALL, OP(thread, FINISH, 0, 0));

	new_process();
	SYS(EXIT);
	REFUSED(RESUME, resume(0));
}

PROCESS_TEST(resume_in_an_unregistered_handler)
{
	static const u64 wrong[][2] = {
		{ SIGUSR1, HANDLER }, { SIGUSR1, HANDLER + 12 }, { SIGUSR2, HANDLER + 8 },
		{ SIGUSR1 + 64, HANDLER + 8 }, { 0, HANDLER + 8 },
	};

	for (size_t i = 0; i < COUNT(wrong); i++) {
		for (int n = 0; n < 3; n++)
			set_handler(SIGUSR1, HANDLER + 4 * n, 0);
		EXPECT(!deliver(SIGUSR1, HANDLER + 4) && !deliver(SIGUSR1, HANDLER + 8));
		REFUSED(RESUME, deliver(wrong[i][0], wrong[i][1]));
		EXPECT(is_stopped());
		new_process();
	}
}

PROCESS_TEST(resume_with_a_made_up_old_handler)
{
	PUT(DATA + 32, ENTRY);
	set_handler(SIGUSR1, HANDLER, 0);
	EXPECT(!get(DATA + 32));

	set_handler(SIGUSR1, HANDLER + 4, 0);
	COPIED(8, copy_to(DATA + 32, (u64)SIG_IGN, 8));
	COPIED(8, copy_to(DATA + 32, HANDLER, 8));
	COPIED(8, copy_to(DATA + 40, ENTRY, 8));
	REFUSED(RESUME, copy_to(DATA + 33, 0x7f, 1));
	EXPECT(is_stopped());
}

/* Offsets in Linux's struct rt_sigframe. */
#define FRAME_SI_ADDR	16
#define FRAME_MASK	168
#define FRAME_X(n)	(312 + 8 * (n))
#define FRAME_PSTATE	FRAME_X(33)

PROCESS_TEST(resume_through_a_signal_frame)
{
	struct context before;
	u64 frame;

	set_handler(SIGSEGV, HANDLER, 0);
	EXPECT(try(ARENA + 8, TOUCH_STORE) == HILPS_BAD_ADDRESS);
	before = seen;
	EXPECT(!deliver(SIGSEGV, HANDLER) && resume(0) == HILPS_AGAIN);
	frame = seen.regs.sp;
	EXPECT(seen.regs.pc == HANDLER && seen.regs.x[30] == SIGRETURN && !(frame % 16));
	EXPECT(seen.regs.x[0] == SIGSEGV && seen.regs.x[1] == frame);
	EXPECT(get(frame + FRAME_SI_ADDR) == ARENA + 8 && get(frame + FRAME_MASK) == 0x55);
	EXPECT(get(frame + FRAME_X(19)) == MARK(19));
	REFUSED(GRANT, copy_from(frame + FRAME_X(19), 8));

	/* The handler asks for EL1, and the kernel for another result. */
	PUT(frame + FRAME_PSTATE, 0x3c5);
	EXPECT(SYS(SIGRETURN, MARK(0)) == HILPS_SYSCALL && *arguments() == 0x55);
	EXPECT(resume(9) == HILPS_AGAIN && !memcmp(&seen.regs, &before.regs, sizeof(seen.regs)));
	EXPECT(seen.fp.v[63] == MARK(63));
}

static unsigned int count_frames(void)
{
	unsigned int count = 0;
	u64 outcome;

	while (!(outcome = deliver(SIGUSR1, HANDLER)))
		EXPECT(++count < 100);
	EXPECT(outcome == HILPS_BAD_ADDRESS && resume(0) == HILPS_AGAIN);
	return count;
}

PROCESS_TEST(resume_keeps_frames_on_a_private_stack)
{
	set_handler(SIGUSR1, HANDLER, SA_ONSTACK);
	EXPECT(count_frames() == 13 && seen.regs.sp >= STACK);

	for (int shared = 0; shared < 2; shared++) {
		new_process();
		map(ARENA, 8, shared ? MAP_SHARED : ANONYMOUS);
		PUT(DATA, ARENA + 4 * FRAME, 0, 3 * FRAME);
		SYS(SIGALTSTACK, DATA);
		set_handler(SIGUSR1, HANDLER, SA_ONSTACK);
		EXPECT(count_frames() == (shared ? 0 : 2));
		check_no_marks(ram_at(SHARED_FRAME), FRAME);
	}
}

PROCESS_TEST(result_cannot_grow_the_control_data)
{
	const u64 size = DATA + 40;

	PUT(DATA, 0, 0, 0, 0, DATA + 0x100, 24, 0);
	SYS(RECVMSG, 0, DATA);
	COPIED(24, copy_to(DATA + 0x100, 0, 64));
	REFUSED(GRANT, copy_to(size - 8, TID, 8));
	COPIED(8, copy_to(size, 16, 8));
	COPIED(8, copy_to(size, 24, 8));
	COPIED(4, copy_to(size + 8, ~0U, 4));
	REFUSED(RESULT, copy_to(size + 7, 1, 1));
	EXPECT(is_stopped());
}

/* Or the same call, made again, would grant more. */
PROCESS_TEST(grant_does_not_grow_through_a_length)
{
	const u64 name_size = DATA + 8, sent = DATA + 56;

	PUT(TID, 16);
	SYS(ACCEPT, 0, DATA, TID);
	COPIED(4, copy_from(TID, 4));
	REFUSED(GRANT, copy_to(TID + 3, 0x7f, 1));
	REFUSED(GRANT, copy_to(TID, 0, 8));
	REFUSED(GRANT, exchange(TID, 16, 64));
	COPIED(4, copy_to(TID, 0x7fffffff, 4));
	EXPECT(get(TID) == 16);
	SYS(ACCEPT, 0, DATA, TID);
	COPIED(4, copy_to(TID, 8, 4));
	EXPECT(get(TID) == 8);

	PUT(DATA, DATA + 0x100, 16, DATA + 0x40, 1, 0, 0, 0, 0, DATA + 0x200, 5);
	SYS(RECVMSG, 0, DATA);
	COPIED(4, copy_to(name_size, 64, 4));
	EXPECT(get(name_size) == 16);
	SYS(SENDMMSG, 0, DATA, 2);
	EXPECT(arguments()[2] == 1);
	COPIED(4, copy_to(sent, 64, 4));
	EXPECT(get(sent) == 5);
	SYS(SENDMMSG, 0, DATA, 2);
	REFUSED(RESULT, resume(2));
}

PROCESS_TEST(grant_of_an_unlock_ends_with_its_exchange)
{
	PUT(DATA, 5);
	SYS(FUTEX, DATA, FUTEX_UNLOCK_PI);
	REFUSED(GRANT, copy_to(DATA, 0, 4));
	COPIED(4, exchange(DATA, 4, 0));
	COPIED(4, exchange(DATA, 5, 0));
	REFUSED(GRANT, exchange(DATA, 0, 1));
	REFUSED(GRANT, copy_from(DATA, 4));
	REFUSED(RESULT, resume(HILPS_RESTART));
}

/* A join would free the stack of a thread that lives. */
PROCESS_TEST(result_of_a_clone_needs_the_childs_id)
{
	begin_clone(THREAD_FLAGS | CLONE_PARENT_SETTID);
	REFUSED(RESUME, enter(HILPS_CALL_RUN, child, 0, 0));
	REFUSED(RESULT, copy_to(TID, 0, 4));
	REFUSED(RESULT, copy_to(TID, 1U << 31, 4));
	COPIED(4, copy_to(TID, 2, 4));
	REFUSED(GRANT, copy_to(TID, 3, 4));
	EXPECT(!OP(thread, FINISH, 2, 0));
	change_places();
	EXPECT(get(TID) == 2);

	begin_clone(THREAD_FLAGS | CLONE_PARENT_SETTID);
	REFUSED(RESULT, OP(thread, FINISH, 3, 0));
	EXPECT(is_stopped());
}

PROCESS_TEST(result_may_decline_only_a_call_that_can_fail)
{
	PUT(DATA, MARK(1));
	SYS(MMAP, STACK, FRAME, RW, MAP_PRIVATE | MAP_FIXED);
	REFUSED(CALL, OP(thread, FINISH, STACK, 0));
	EXPECT(!OP(thread, FINISH, -EBADF, 0));
	EXPECT(get(DATA) == MARK(1) && seen.regs.x[0] == (u64)-EBADF);
	SYS(BRK, HEAP + FRAME);
	REFUSED(CALL, OP(thread, FINISH, -ENOMEM, 0));
}

PROCESS_TEST(result_of_start_leaves_a_guard_below_the_stack)
{
	const u64 guard = STACK - MB(1);
	const struct hilps_start_layout wrong[] = {
		{ guard - FRAME, STACK, HEAP, { AREA, FRAME } },
		{ STACK - 2 * FRAME, STACK, HEAP, { AREA, FRAME } },
		{ IMAGE, STACK, guard, { AREA, FRAME } },
		{ IMAGE, MB(1), HEAP, { MB(2), FRAME } },
		{ IMAGE, AREA, HEAP, { STACK, FRAME } },
		{ AREA, STACK, HEAP, { AREA, FRAME } },
	};

	EXPECT(CHANGE(guard, MMAP, 0, FRAME, RW, MAP_SHARED) == (u64)-ENOMEM && BROKE(RESULT));
	EXPECT(try(STACK - 8, TOUCH_LOAD) == HILPS_BAD_ADDRESS);
	map(guard - FRAME, 1, MAP_SHARED);
	for (size_t i = 0; i < COUNT(wrong); i++) {
		REFUSED(RESULT, start(wrong[i]));
		REFUSED(CALL, OP(space, START, 0, 0));
	}
}

PROCESS_TEST(result_is_no_memory_in_use)
{
	const u64 no_memory = -ENOMEM, next = ARENA + FRAME;

	map(ARENA, 1, ANONYMOUS);
	map(next, 1, MAP_SHARED);
	map(HEAP + FRAME, 1, MAP_SHARED);
	PUT(ARENA, MARK(1));
	EXPECT(CHANGE(ARENA, MMAP, 0, FRAME, RW, MAP_SHARED) == no_memory && BROKE(RESULT));
	EXPECT(CHANGE(HEAP, MMAP, next, FRAME, RW, ANONYMOUS | MAP_FIXED) == no_memory);
	EXPECT(CHANGE(HEAP + 2 * FRAME, BRK, HEAP + 2 * FRAME) == HEAP && BROKE(RESULT));
	EXPECT(CHANGE(HEAP + 16, BRK, HEAP + 8) == HEAP && BROKE(RESULT));
	EXPECT(CHANGE(next, MREMAP, ARENA, FRAME, FRAME, 0) == no_memory && BROKE(RESULT));
	EXPECT(CHANGE(STACK, MREMAP, ARENA, FRAME, FRAME, MREMAP_MAYMOVE) == no_memory);

	EXPECT(CHANGE(next, MREMAP, ARENA, FRAME, 2 * FRAME, MREMAP_MAYMOVE) == next);
	swap_copy(space, next, space, ARENA, FRAME);
	EXPECT(get(next) == MARK(1) && !get(next + FRAME));
	EXPECT(try(ARENA, TOUCH_LOAD) == HILPS_BAD_ADDRESS);
}

PROCESS_TEST(result_cannot_undo_an_unmapping)
{
	map(ARENA, 3, ANONYMOUS);
	for (int i = 0; i < 3; i++)
		PUT(ARENA + i * FRAME, MARK(i));
	EXPECT(CHANGE(-ENOMEM, MREMAP, ARENA, 3 * FRAME, 2 * FRAME) == ARENA);
	EXPECT(try(ARENA + 2 * FRAME, TOUCH_LOAD) == HILPS_BAD_ADDRESS);
	EXPECT(!CHANGE(-ENOMEM, MUNMAP, ARENA + FRAME, FRAME));
	EXPECT(try(ARENA + FRAME, TOUCH_LOAD) == HILPS_BAD_ADDRESS);
	map(ARENA + FRAME, 2, ANONYMOUS);
	EXPECT(get(ARENA) == MARK(0) && !get(ARENA + FRAME) && !get(ARENA + 2 * FRAME));
}

/* Its parent may be using its stack. */
static void expect_child_gone(void)
{
	change_places();
	REFUSED(GRANT, copy_to(TID, 0, 4));
	REFUSED(GRANT, copy_from(HEAD, 8));
	REFUSED(GRANT, copy_from(DATA, 8));
	REFUSED(RESUME, resume(0));
	change_places();
	EXPECT(resume(0) == HILPS_AGAIN);
}

static void finish_parent(void)
{
	REFUSED(RESULT, OP(child, FINISH, 2, 0));
}

PROCESS_TEST(result_of_vfork_ends_the_child)
{
	begin_clone(CLONE_VM | CLONE_VFORK);
	REFUSED(RESUME, resume(2));
	change_places();
	hold_futexes();
	SYS(WRITE, 1, DATA, 8);
	change_places();
	EXPECT(!OP(thread, FINISH, 2, 0));
	expect_child_gone();

	begin_clone(CLONE_VM | CLONE_VFORK);
	change_places();
	follow((struct script){ .meanwhile = finish_parent }, 0);
	EXPECT(is_stopped());
}

PROCESS_TEST(result_of_a_failed_clone_ends_the_child)
{
	begin_clone(THREAD_FLAGS);
	EXPECT(!OP(thread, FINISH, -EAGAIN, 0));
	expect_child_gone();
	EXPECT(seen.regs.x[0] == (u64)-EAGAIN);

	/* It is too late to fail once the child has run. */
	begin_clone(THREAD_FLAGS);
	change_places();
	EXPECT(resume(7) == HILPS_AGAIN && !seen.regs.x[0]);
	REFUSED(RESULT, OP(child, FINISH, -EAGAIN, 0));
	EXPECT(is_stopped());

	/* Nor can a parent be told that it is the child. */
	new_process();
	begin_clone(0);
	REFUSED(RESULT, OP(thread, FINISH, 0, 0));
	EXPECT(is_stopped());
}

static void expect_no_handle(u64 handle)
{
	REFUSED(CALL, enter(HILPS_CALL_RUN, handle, 0, 0));
	REFUSED(CALL, enter(HILPS_CALL_COPY_USER, handle, DATA, 8));
	for (u64 op = HILPS_START; op <= HILPS_END_THREAD; op++)
		REFUSED(CALL, protect_op(handle, op, 0, 0));
}

PROCESS_TEST(call_with_a_wrong_or_stale_handle)
{
	get(DATA);
	make_child(0);
	EXPECT(!OP(child, END_THREAD, 0, 0) && !OP(child_space, END_SPACE, 0, 0));

	expect_no_handle(child);
	expect_no_handle(child_space);
	expect_no_handle(0);
	expect_no_handle(UART);
	expect_no_handle(INNER_START);
	expect_no_handle(SHARED_FRAME);
	expect_no_handle(swap_of(space, DATA)->pa);
	expect_no_handle(thread + MIRROR);
	REFUSED(CALL, enter(HILPS_CALL_RUN, space, 0, 0));
	REFUSED(CALL, enter(HILPS_CALL_RUN, thread + 8, 0, 0));
	REFUSED(CALL, OP(thread, STOP_SPACE, 0, 0));
	EXPECT(resume(0) == HILPS_AGAIN);
}

PROCESS_TEST(call_with_a_malformed_argument)
{
	u64 pa, mark;

	SYS(FUTEX, DATA, 6);
	COPIED(4, copy_from(DATA, 4));
	REFUSED(CALL, copy_from(DATA, 0));
	REFUSED(CALL, copy_from(DATA, HILPS_MAX_COPY + 1));
	REFUSED(CALL, exchange(DATA + 1, 0, 0));
	REFUSED(CALL, enter(HILPS_CALL_COPY_USER, thread, DATA, HILPS_COPY(HILPS_COPY_CMPXCHG, 8)));
	REFUSED(CALL, enter(HILPS_CALL_COPY_USER, thread, DATA, HILPS_COPY(3, 4)));
	REFUSED(CALL, OP(0, GIVE_FRAME, 0, 0));
	REFUSED(CALL, OP(space, MAP_PAGE, AREA | HILPS_SHARED_PAGE, UART));

	/* The kernel changes the address that a hidden frame's alias notes. */
	pa = swap_of(space, DATA)->pa;
	mark = ram_read(linear_entry(pa)) + FRAME;
	EXPECT(enter(HILPS_CALL_SET_ENTRY, linear_entry(pa), mark, 0) && !last_status);
	REFUSED(CALL, OP(pa, EXPOSE, 0, 0));

	SYS(MUNMAP, ARENA, FRAME);
	EXPECT(!OP(thread, PREPARE, 0, 0));
	REFUSED(CALL, protect_op(thread, HILPS_END_THREAD + 1, 0, 0));
}

PROCESS_TEST(call_in_the_wrong_state)
{
	make_child(CLONE_VM);
	REFUSED(CALL, OP(space, START, 0, 0));
	REFUSED(CALL, OP(space, END_SPACE, 0, 0));
	REFUSED(CALL, OP(open_space(), MAP_PAGE, STACK, free_frame()));
	SYS(GETPID);
	REFUSED(CALL, OP(thread, PREPARE, 0, 0));
	REFUSED(CALL, OP(thread, FINISH, 0, 0));

	SYS(MUNMAP, ARENA, FRAME);
	REFUSED(RESUME, resume(0));
	REFUSED(CALL, OP(thread, FINISH, 0, 0));
	EXPECT(!OP(thread, PREPARE, 0, 0));
	REFUSED(CALL, OP(thread, PREPARE, 0, 0));

	/* One change at a time, and one that is left half made is the end. */
	change_places();
	SYS(MUNMAP, ARENA, FRAME);
	REFUSED(CALL, OP(thread, PREPARE, 0, 0));
	EXPECT(!OP(child, END_THREAD, 0, 0) && is_stopped());
}

PROCESS_TEST(call_during_a_fork)
{
	for (int i = 0; i < 12; i++)
		PUT(STACK + i * FRAME, MARK(i));
	stock_frames();
	SYS(CLONE);
	EXPECT(protect_op(thread, HILPS_PREPARE, 0, 0) == HILPS_AGAIN);
	child = arguments()[0];
	child_space = arguments()[1];
	REFUSED(CALL, OP(thread, FINISH, 2, 0));
	REFUSED(CALL, OP(space, MAP_PAGE, STACK, free_frame()));
	change_places();
	REFUSED(CALL, OP(space, MAP_PAGE, STACK, free_frame()));
	REFUSED(CALL, OP(space, STOP_SPACE, 0, 0));
	REFUSED(RESUME, resume(0));

	EXPECT(!OP(child, END_THREAD, 0, 0) && is_stopped() && !OP(thread, END_THREAD, 0, 0));
	EXPECT(!OP(space, END_SPACE, 0, 0) && !OP(child_space, END_SPACE, 0, 0));
	unwind_processes();
}

PROCESS_TEST(call_for_too_many_spaces)
{
	/* Or each frame would cost a walk of the kernel's tables. */
	machine.unprotected = true;
	for (u64 i = 0; i < 5 * HILPS_MAX_SPACES + 16; i++)
		EXPECT(!protect_op(HIGH_RAM + i * FRAME, HILPS_GIVE_FRAME, 0, 0));
	for (int i = 1; i < HILPS_MAX_SPACES; i++) {
		make_child(0);
		EXPECT(!OP(child, END_THREAD, 0, 0));
	}
	EXPECT(CHANGE(2, CLONE) == (u64)-ENOMEM);
	REFUSED(CALL, open_space());
	EXPECT(!OP(child_space, END_SPACE, 0, 0) && !HILPS_OUTCOME(open_space()));
}
