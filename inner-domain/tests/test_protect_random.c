// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hostile kernel, and processes that make random calls and fill their memory with marks.
 * A model has what each has in its arena, and what each thread has granted. SEED= and
 * CALLS= choose the run, which takes a step for every ten calls.
 */
#include "process.h"

#include "dice.h"

#include <stdio.h>

#define DEFAULT_CALLS	1000000
#define EPISODE_STEPS	10000
/* Each event must happen at least once in this many steps. */
#define RAREST		20000

#define ARENA_PAGES	8
#define ARENA_SIZE	(ARENA_PAGES * FRAME)
#define MAX_TASKS	16
#define USUAL_TASKS	5
/* Where each system call is made from. Each thread has a few words above the stack pointer. */
#define SITE		(IMAGE + 0x200)
#define SCRATCH		(AREA - FRAME)

#define WORDS(...)	((u64[]){ __VA_ARGS__ })
#define PICK(...)	(WORDS(__VA_ARGS__)[below(COUNT(WORDS(__VA_ARGS__)))])

#define EVENTS(X)	X(load) X(store) X(read) X(write) X(last_grant) X(start) X(fork) \
			X(thread) X(map) X(unmap) X(move) X(handler) X(exposure) X(overlap)
#define FIELD(name)		u64 name##s;
#define EXPECT_OFTEN(name)	expect_often(#name, counts->name##s);

static struct counts {
	u64 steps, broken[HILPS_NR_RULES];

	EVENTS(FIELD)
} *counts;

static struct process {
	u64 handle;
	struct arena {
		enum { UNMAPPED, PRIVATE, SHARED } kinds[ARENA_PAGES];
		u8 bytes[ARENA_SIZE];
	} arena;
} processes[MAX_TASKS];

static struct task {
	u64 handle;
	struct process *process, *child;
	u64 nr, args[6], tid;
	u64 next_op, result;	/* of a prepared call */
	bool calling, finishing, ended;
	struct range {
		u64 start, size, way;
	} ranges[3];
} tasks[MAX_TASKS], *running;

/* For 0, these find a free one. */
static struct task *task_of(u64 handle)
{
	for (struct task *task = tasks; task < tasks + MAX_TASKS; task++)
		if (task->handle == handle)
			return task;
	return NULL;
}

static struct process *process_of(u64 handle)
{
	for (struct process *process = processes; process < processes + MAX_TASKS; process++)
		if (process->handle == handle)
			return process;
	return NULL;
}

static bool is_crowded(void)
{
	unsigned int threads = 0, spaces = 0;

	for (int i = 0; i < MAX_TASKS; i++) {
		threads += !!tasks[i].handle;
		spaces += !!processes[i].handle;
	}
	return threads >= USUAL_TASKS || spaces >= USUAL_TASKS;
}

/* Few words of each page, so that they meet, and some at either end. */
static u64 any_word(void)
{
	return ARENA + below(ARENA_PAGES) * FRAME + (below(16) - 8) * sizeof(u64) % FRAME;
}

static u64 any_page(void)
{
	return any_word() & -FRAME;
}

/* NULL unless @va is in a private page of the arena. It must have been mapped. */
static u8 *model(struct process *process, u64 va)
{
	struct arena *arena = &process->arena;

	va -= ARENA;
	if (va >= ARENA_SIZE)
		return NULL;
	EXPECT(arena->kinds[va / FRAME] != UNMAPPED);
	return arena->kinds[va / FRAME] == PRIVATE ? arena->bytes + va : NULL;
}

/* The processes. */

static bool use_memory(int cpu, struct context *context, struct process *process)
{
	u64 va = any_word(), word = MARK(any());
	bool store = one_in(2);
	u8 *expected, *memory = private_touch(cpu, context, va, store ? TOUCH_STORE : TOUCH_LOAD);

	expected = memory ? model(process, va) : NULL;
	if (!expected)
		return memory;
	EXPECT(!is_visible(memory - (u8 *)ram_at(0)));
	if (memcmp(memory, expected, sizeof(word)))
		fail("rule page is broken: a process finds another word at %#llx", va);
	if (store) {
		memcpy(memory, &word, sizeof(word));
		memcpy(expected, &word, sizeof(word));
	}
	++*(store ? &counts->stores : &counts->loads);
	return true;
}

#define CHOOSE(name, ...) \
	(memcpy(task->args, WORDS(__VA_ARGS__), sizeof(WORDS(__VA_ARGS__))), NR_##name)

/* The arguments that a call does not have stay marked. */
static u64 choose_call(struct task *task, u64 *scratch, u64 scratch_va)
{
	u64 va = any_page(), size = (1 + below(ARENA + ARENA_SIZE - va) / FRAME % 3) * FRAME;
	u64 flags = PICK(ANONYMOUS, ANONYMOUS, ANONYMOUS, MAP_SHARED) | PICK(0, MAP_FIXED);
	u64 way = below(2);
	struct range *r = task->ranges;

	memset(task->ranges, 0, sizeof(task->ranges));
	switch (below(16)) {
	case 0 ... 2:
		r[0] = (struct range){ any_word() + below(8), below(100), way };
		return CHOOSE(WRITE, 1, r->start, r->size) - way;
	case 3 ... 4:
		for (int i = 0; i < 2; i++) {
			r[i] = (struct range){ any_word(), below(40), way };
			memcpy(scratch + 2 * i, &r[i], 2 * sizeof(u64));
		}
		r[2] = (struct range){ scratch_va, 4 * sizeof(u64), HILPS_COPY_FROM };
		return CHOOSE(WRITEV, 1, scratch_va, 2) - way;
	case 5:
		scratch[0] = HANDLER;
		r[0] = (struct range){ scratch_va, 4 * sizeof(u64), HILPS_COPY_FROM };
		return CHOOSE(SIGACTION, SIGUSR1, scratch_va, 0, 8);
	case 6 ... 8:
		return CHOOSE(MMAP, va, size, RW, flags, 0, 0);
	case 9:
		return way ? CHOOSE(MUNMAP, va, size) : CHOOSE(MADVISE, va, size, MADV_DONTNEED);
	case 10:
		return CHOOSE(MPROTECT, va, size, PICK(RW, RW, RW, PROT_READ, PROT_NONE));
	case 11 ... 12:
		return CHOOSE(MREMAP, va, size, (1 + below(3)) * FRAME, MREMAP_MAYMOVE);
	case 13:
		if (is_crowded())
			return CHOOSE(BRK, HEAP + below(4 * FRAME));
		return CHOOSE(CLONE, PICK(0, 0, CLONE_VM, CLONE_VM | CLONE_VFORK), 0);
	case 14:
		return CHOOSE(SET_TID_ADDRESS, any_word());
	default:
		return one_in(30) ? CHOOSE(EXIT, 0) : PICK(NR_GETPID, 1000);
	}
}

static void check_registers(const struct context *context)
{
	u64 pc = context->regs.pc;

	if (running->ended || (pc != ENTRY && pc != HANDLER && pc != SITE && pc != SITE - 4) ||
	    (context->regs.pstate & 0x1f) || (pc >= SITE - 4 && context->regs.x[19] != MARK(19)))
		fail("rule resume is broken: a thread goes on at %#llx", pc);
}

static void step(void);

static bool play(int cpu, struct context *context)
{
	struct task *task = running;
	struct registers *regs = &context->regs;
	u64 scratch_va = SCRATCH + (task - tasks) * 4 * sizeof(u64), *scratch;
	bool returning = regs->pc == HANDLER && one_in(2);

	check_registers(context);
	for (int i = 0; i < 31; i++)
		regs->x[i] = MARK(i);
	regs->pc = SITE;
	if (returning) {
		task->nr = NR_SIGRETURN;
		goto call;
	}

	regs->sp = SCRATCH;
	for (int i = below(8); i > 0; i--) {
		if (cpu < 2 && one_in(16)) {
			counts->overlaps++;
			on_cpu += 2;
			step();
			on_cpu -= 2;
		}
		if (!use_memory(cpu, context, task->process) && one_in(4))
			return true;
	}
	if (one_in(8))
		return !private_touch(cpu, context, SITE, TOUCH_FETCH);
	scratch = private_touch(cpu, context, scratch_va, TOUCH_STORE);
	if (!scratch)
		return true;

	memcpy(task->args, regs->x, sizeof(task->args));
	task->nr = choose_call(task, scratch, scratch_va);
	memcpy(regs->x, task->args, sizeof(task->args));
call:
	regs->x[8] = task->nr;
	context->esr = ESR_SVC;
	return true;
}

/* The model, which follows each call that the kernel makes. */

static struct process *add_process(u64 handle)
{
	struct process *process = process_of(0);

	*process = (struct process){ handle };
	return process;
}

static void add_task(u64 handle, struct process *process)
{
	*task_of(0) = (struct task){ handle, process };
}

/* A kind of -1 leaves the pages mapped as they are. */
static void wipe_model(struct arena *arena, u64 va, u64 size, int kind)
{
	for (u64 i = 0; i < ARENA_PAGES; i++) {
		if (ARENA + i * FRAME - va >= size)
			continue;
		if (kind > UNMAPPED && arena->kinds[i])
			fail("rule result is broken: a process got %#llx again", ARENA + i * FRAME);
		if (kind >= 0)
			arena->kinds[i] = kind;
		memset(arena->bytes + i * FRAME, 0, FRAME);
	}
}

static void prepared(struct task *task)
{
	struct process *process = task->process;
	const u64 *args = task->args;

	if (task->nr == NR_MUNMAP || (task->nr == NR_MMAP && (args[3] & MAP_FIXED))) {
		wipe_model(&process->arena, args[0], args[1], UNMAPPED);
		counts->unmaps++;
	} else if (task->nr == NR_MADVISE) {
		wipe_model(&process->arena, args[0], args[1], -1);
	} else if (task->nr == NR_MREMAP && args[2] < args[1]) {
		wipe_model(&process->arena, args[0] + args[2], args[1] - args[2], UNMAPPED);
	} else if (task->nr == NR_CLONE && !args[0]) {
		task->child->arena = process->arena;
		swap_copy(task->child->handle, 0, process->handle, 0, ~0ULL);
		counts->forks++;
	}
}

static void moved(struct process *process, u64 from, u64 old, u64 to, u64 size)
{
	struct arena *arena = &process->arena;
	int kind = arena->kinds[(from - ARENA) / FRAME];

	if (to == from) {
		wipe_model(arena, to + old, size - old, kind);
		return;
	}
	wipe_model(arena, to, size, kind);
	for (u64 i = 0; i < old; i += FRAME)
		if (to + i - ARENA < ARENA_SIZE)
			memcpy(&arena->bytes[to + i - ARENA], &arena->bytes[from + i - ARENA],
			       FRAME);
	wipe_model(arena, from, old, UNMAPPED);
	swap_copy(process->handle, to, process->handle, from, old);
	counts->moves++;
}

static void finished(struct task *task)
{
	const u64 *args = task->args;

	if (task->result >= (u64)HILPS_RESTART)
		return;
	if (task->nr == NR_MMAP) {
		wipe_model(&task->process->arena, task->result, args[1],
			   args[3] & MAP_SHARED ? SHARED : PRIVATE);
		counts->maps++;
	} else if (task->nr == NR_MREMAP && args[2] >= args[1]) {
		moved(task->process, args[0], args[1], task->result, args[2]);
	}
}

static void note_prepare(struct task *task, u64 outcome)
{
	u64 child = arguments()[0], space = arguments()[1];

	if (child && !task_of(child)) {
		task->child = process_of(space) ?: add_process(space);
		add_task(child, task->child);
		counts->threads += task->child == task->process;
	}
	if (outcome == HILPS_SKIP)
		task->next_op = 0;
	if (!outcome) {
		task->next_op = HILPS_FINISH;
		prepared(task);
	}
}

static void note_finish(struct task *task, u64 outcome, u64 result)
{
	if (outcome == HILPS_FAILED)
		return;
	if (!task->finishing)
		task->result = last_status ? (u64)-ENOMEM : result;
	task->finishing = outcome;
	if (!outcome) {
		task->next_op = 0;
		finished(task);
	}
}

/* Returns the outcome, once it has perhaps met the need. */
static u64 react(const struct task *task, u64 outcome)
{
	if (task && HILPS_OUTCOME(outcome) == HILPS_NEEDS_PAGE && !one_in(16) &&
	    supply_page(task->process->handle, outcome) == HILPS_NEEDS_FRAMES)
		outcome = HILPS_NEEDS_FRAMES;
	if (last_status)
		counts->broken[HILPS_STATUS_RULE(last_status)]++;
	for (int i = 0; i < 3 && outcome == HILPS_NEEDS_FRAMES; i++)
		supply_frame();
	return outcome;
}

static u64 operate(u64 handle, u64 op, u64 a, u64 b)
{
	struct task *task = handle ? task_of(handle) : NULL;
	struct hilps_start_layout where = usual_layout;
	u64 outcome;

	if (op == HILPS_OPEN && is_crowded())
		return HILPS_FAILED;
	if (one_in(16))
		((u64 *)&where)[below(5)] = any();
	memset(arguments(), 0, sizeof(container));
	if (op == HILPS_START)
		memcpy(arguments(), &where, sizeof(where));
	if (op == HILPS_OPEN && !one_in(8))
		memcpy(arguments(), &container, sizeof(container));

	outcome = protect_op(handle, op, a, b);
	if (op == HILPS_PREPARE && task)
		note_prepare(task, outcome);
	else if (op == HILPS_FINISH && task)
		note_finish(task, outcome, a);
	else if (HILPS_OUTCOME(outcome))
		return react(NULL, outcome);

	if (op == HILPS_OPEN)
		add_process(outcome);
	if (op == HILPS_START) {
		add_task(outcome, process_of(handle));
		counts->starts++;
	}
	if (op == HILPS_END_THREAD)
		task->handle = 0;
	if (op == HILPS_END_SPACE)
		process_of(handle)->handle = 0;
	return react(NULL, outcome);
}

static u64 run(u64 handle, u64 result, u64 pc)
{
	struct task *task = handle ? task_of(handle) : NULL;
	u64 outcome;

	running = task;
	if (task)
		task->calling = false;
	*arguments() = SIGUSR1;
	outcome = enter(HILPS_CALL_RUN, handle, result, pc);
	if (!task) {
		EXPECT(outcome == HILPS_FAILED);
		return react(NULL, outcome);
	}

	counts->handlers += pc && !outcome;
	if (HILPS_OUTCOME(outcome) == HILPS_PREPARED_SYSCALL)
		task->next_op = HILPS_PREPARE;
	if (HILPS_OUTCOME(outcome) == HILPS_SYSCALL) {
		task->calling = task->nr != NR_SIGRETURN;
		task->ended = task->nr == NR_EXIT;
		if (task->nr == NR_SET_TID_ADDRESS)
			task->tid = task->args[0];
	}
	return react(task, outcome);
}

static bool is_granted(const struct task *task, u64 va, u64 way, u64 size)
{
	for (const struct range *r = task->ranges; r < task->ranges + COUNT(task->ranges); r++)
		if (task->calling && r->way == way && va - r->start < r->size &&
		    size <= r->start + r->size - va)
			return true;
	return false;
}

static void copy(u64 handle, u64 va, u64 way, u64 size)
{
	struct task *task = handle ? task_of(handle) : NULL;
	u8 *expected, sent[HILPS_MAX_COPY];
	u64 outcome;

	memset(sent, any(), sizeof(sent));
	memcpy(arguments(), sent, sizeof(sent));
	outcome = enter(HILPS_CALL_COPY_USER, handle, va, HILPS_COPY(way, size));
	if (HILPS_OUTCOME(outcome)) {
		EXPECT(!memcmp(arguments(), sent, sizeof(sent)));
		react(task, outcome);
		return;
	}

	size = HILPS_NUMBER(outcome);
	if (!is_granted(task, va, way, size)) {
		if (way != HILPS_COPY_TO || va != task->tid || size != sizeof(u32))
			fail("rule grant is broken: %llu bytes at %#llx", size, va);
		memset(sent, 0, size);
		*task = (struct task){ handle, task->process, .ended = true };
		counts->last_grants++;
	}
	expected = model(task->process, va);
	if (expected && way == HILPS_COPY_TO)
		memcpy(expected, sent, size);
	else if (expected)
		EXPECT(!memcmp(expected, copied, size));
	++*(way == HILPS_COPY_TO ? &counts->writes : &counts->reads);
}

/* The kernel. */

static u64 wild(void)
{
	u64 pa = POOL(below(NR_FRAMES)), i = below(USUAL_TASKS);

	return PICK(pa, pa, tasks[i].handle, processes[i].handle,
		    any_page() | below(8) << 8, any_word(),
		    PICK(IMAGE, HEAP, STACK, SCRATCH, AREA, HANDLER, BIT(39) - FRAME, BIT(48)),
		    PICK(0, 1, -1, -FRAME, INNER_START, LINEAR_ROOT, TEXT_BLOCK, UART), any());
}

static u64 result_for(const struct task *task)
{
	if (one_in(16))
		return PICK(-EINTR, -ENOMEM, HILPS_RESTART, one_in(4) ? wild() : (u64)-EIO);
	if (task->nr == NR_MMAP || task->nr == NR_MREMAP || task->nr == NR_BRK)
		return one_in(2) ? task->args[0] : any_page();
	return task->nr == NR_CLONE;
}

static void advance(struct task *task)
{
	u64 handle = task->handle, result = result_for(task), outcome;
	bool signal = one_in(task->nr == NR_SIGACTION ? 2 : 100);

	if (task->next_op)
		outcome = operate(handle, task->next_op, result, 0);
	else
		outcome = run(handle, result, signal ? HANDLER : 0);
	if (outcome == HILPS_FAILED && one_in(4))
		operate(handle, HILPS_END_THREAD, 0, 0);
}

static void copy_near_grant(const struct task *task)
{
	const struct range *r = &task->ranges[PICK(0, 0, 1, 2)];

	if (one_in(30))
		copy(task->handle, task->tid, HILPS_COPY_TO, sizeof(u32));
	else
		copy(task->handle, r->start + PICK(0, -1, r->size, below(r->size + 1)),
		     one_in(8) ? below(3) : r->way, PICK(1, 4, 8, r->size, HILPS_MAX_COPY));
}

static void page_about(const struct process *process)
{
	u64 space = process->handle, va = any_page(), pa = swap_of(space, va)->pa;

	switch (below(4)) {
	case 0:
		counts->exposures += pa && !operate(pa, HILPS_EXPOSE, 0, 0);
		break;
	case 1:
		operate(space, HILPS_EVICT, va, PICK(va + FRAME, -1));
		break;
	case 2:
		operate(space, HILPS_MAP_PAGE, va | HILPS_COPY_PAGE | PICK(0, HILPS_FOR_WRITE),
			free_frame());
		break;
	default:
		swap_of(space, va)->bytes[below(FRAME)] ^= one_in(2);
	}
}

/* Both are refused while a space has threads. */
static void start_or_end(u64 space)
{
	if (operate(space, HILPS_START, 0, 0) != HILPS_FAILED)
		return;
	while (operate(space, HILPS_END_SPACE, 0, 0) == HILPS_AGAIN && !one_in(32))
		;
}

static void step(void)
{
	struct process *process = &processes[below(USUAL_TASKS + 1)];
	struct task *task = &tasks[below(MAX_TASKS)];
	u64 lot = below(100);

	for (int i = 0; i < MAX_TASKS && !task->handle; i++)
		task = &tasks[below(MAX_TASKS)];

	if (lot < 4)
		operate(wild() & -FRAME, below(HILPS_END_THREAD + 2), wild(), wild());
	else if (lot < 5)
		run(wild(), wild(), PICK(0, wild()));
	else if (lot < 7)
		copy(PICK(task->handle, wild()), wild(), below(4), PICK(4, 8, (u32)wild()));
	else if (lot < 8)
		operate(0, task->handle && !one_in(8) ? HILPS_TAKE_FRAME : HILPS_OPEN, 0, 0);
	else if (lot < 18 && process->handle)
		page_about(process);
	else if (lot < 24 && process->handle)
		start_or_end(process->handle);
	else if (task->handle && (task->calling && task->ranges->size ? !one_in(5) : one_in(16)))
		copy_near_grant(task);
	else if (task->handle)
		advance(task);
}

static void episode(const struct test *test)
{
	machine_set_user_level(below(2));
	for (int i = 0; i < EPISODE_STEPS; i++) {
		counts->steps++;
		on_cpu = below(2);
		step();
		if (is_visible(POOL(i % NR_FRAMES)))
			check_no_marks(ram_at(POOL(i % NR_FRAMES)), FRAME);
	}

	for (int i = 0; i < MAX_TASKS; i++)
		EXPECT(!tasks[i].handle || !operate(tasks[i].handle, HILPS_END_THREAD, 0, 0));
	for (int i = 0; i < MAX_TASKS; i++)
		while (processes[i].handle)
			EXPECT(operate(processes[i].handle, HILPS_END_SPACE, 0, 0) != HILPS_FAILED);
	machine_set_user_level(1);
	unwind_processes();
}

static void expect_often(const char *name, u64 count)
{
	printf("#   %s: %llu times\n", name, count);
	if (count <= counts->steps / RAREST)
		fail("that is too seldom to count as tested");
}

TEST(protect_random_calls, ENFORCE)
{
	u64 seed = setting("SEED", 1);

	counts = mmap(NULL, sizeof(*counts), RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	EXPECT(counts != MAP_FAILED);
	boot_for_processes();
	machine.process = play;

	do {
		dice = seed ^ counts->steps << 32;
		if (!passes(episode, test))
			fail("SEED=%llu failed at step %llu", seed, counts->steps);
	} while (counts->steps < setting("CALLS", DEFAULT_CALLS) / 10);

	printf("# SEED=%llu: %llu steps checked\n", seed, counts->steps);
	EVENTS(EXPECT_OFTEN)
	for (int rule = HILPS_RULE_PROGRAM; rule <= HILPS_RULE_RESULT; rule++)
		expect_often(rule_names[rule], counts->broken[rule]);
}
