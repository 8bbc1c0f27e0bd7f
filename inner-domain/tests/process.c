// SPDX-License-Identifier: GPL-2.0-only
#include "process.h"

#include <sodium/crypto_aead_chacha20poly1305.h>
#include <sodium/crypto_kx.h>
#include <sodium/crypto_sign_ed25519.h>

#include "../crypto/container.h"

#define IMAGE_PAGES	2
#define MAX_SWAPS	512

struct hilps_container container = {
	.magic = HILPS_CONTAINER_MAGIC,
	.version = HILPS_CONTAINER_VERSION,
	.kind = HILPS_CONTAINER_PROGRAM,
	.pages = IMAGE_PAGES,
	.text_pages = 1,
	.entry = ENTRY - IMAGE,
	.sigreturn = SIGRETURN - IMAGE,
};

const struct hilps_start_layout usual_layout = { IMAGE, STACK, HEAP, { AREA, FRAME } };

int on_cpu;
u64 last_status;
u8 copied[HILPS_MAX_COPY];

static u64 image[IMAGE_PAGES][SLOTS];
static struct tag tags[IMAGE_PAGES];
static bool was_visible[NR_FRAMES];
static struct swap swaps[MAX_SWAPS], *swaps_end = swaps;

void tag_data(u8 *tag, const void *data, size_t size, const struct key *key, u64 nonce)
{
	u8 empty[1] = {};

	crypto_aead_chacha20poly1305_encrypt_detached(empty, tag, NULL, empty, 0, data, size, NULL,
						      (const u8 *)&nonce, key->bytes);
}

void sign_container(struct hilps_container *c, const char *signer, struct key *key)
{
	u8 secret[crypto_sign_ed25519_SECRETKEYBYTES], seed[32] = {};
	struct key unused;

	memcpy(seed, signer, strlen(signer));
	EXPECT(!protect_op(0, HILPS_PUBLIC_KEY, 0, 0));
	memcpy(c->device, arguments(), sizeof(c->device));
	crypto_kx_seed_keypair(c->ephemeral, secret, seed);
	EXPECT(!crypto_kx_client_session_keys(unused.bytes, key->bytes, c->ephemeral, secret,
					      c->device));

	crypto_sign_ed25519_seed_keypair(c->signer, secret, seed);
	tag_data(c->tag, c, c->tag - (u8 *)c, key, HILPS_HEADER_NONCE);
	crypto_sign_ed25519_detached(c->signature, NULL, (u8 *)c, c->signature - (u8 *)c, secret);
}

/* Each page starts with the mark of its index. */
static void make_container(void)
{
	struct key key;

	sign_container(&container, "anyone", &key);
	for (int i = 0; i < IMAGE_PAGES; i++) {
		image[i][0] = MARK(i);
		tags[i] = page_encrypt(image[i], &key, i);
	}
}

/* The cache model would spoil a page that the kernel has written. test_hide.c has it on. */
void boot_for_processes(void)
{
	kernel_boot(HILPS_MODE_ENFORCE);
	kernel_grow_pool(NR_FRAMES);
	machine.quiet = true;
	make_container();
}

void unwind_processes(void)
{
	while (protect_op(0, HILPS_TAKE_FRAME, 0, 0))
		;
	for (int i = 0; i < NR_FRAMES; i++) {
		if (!has_alias(POOL(i)))
			fail("frame %#llx has not come back", POOL(i));
		check_no_marks(ram_at(POOL(i)), FRAME);
	}
	machine.quiet = false;
	machine_settle();
	kernel_unwind();
}

void check_no_marks(const void *start, u64 size)
{
	const u64 mark = MARK(0);
	const u8 *found = memmem(start, size, &mark, MARK_SIZE);

	if (found)
		fail("rule hidden is broken: the kernel can read a secret, at %#tx",
		     found - (u8 *)ram_at(0));
}

bool is_visible(u64 pa)
{
	static const u64 *aliases;

	aliases = aliases ?: ram_at(linear_entry(POOL(0)));
	return aliases[(pa - POOL(0)) / FRAME] & D_VALID;
}

struct swap *swap_of(u64 space, u64 va)
{
	struct swap *swap = swaps_end;

	va &= -FRAME;
	for (struct swap *s = swaps; s < swaps_end; s++) {
		if (s->space == space && s->va == va)
			return s;
		if (!s->space)
			swap = s;
	}
	if (swap == swaps_end)
		EXPECT(swaps_end++ < swaps + MAX_SWAPS);
	*swap = (struct swap){ space, va };
	if (va - IMAGE < sizeof(image))
		memcpy(swap->bytes, image[(va - IMAGE) / FRAME], FRAME);
	return swap;
}

void swap_copy(u64 to, u64 to_va, u64 from, u64 va, u64 size)
{
	for (const struct swap *s = swaps; s < swaps_end; s++) {
		if (s->space == from && s->va - va < size) {
			struct swap *copy = swap_of(to, s->va - va + to_va);

			copy->pa = s->pa;
			memcpy(copy->bytes, s->bytes, FRAME);
		}
	}
}

static void take_back(u64 pa)
{
	check_no_marks(ram_at(pa), FRAME);
	for (struct swap *s = swaps; s < swaps_end; s++) {
		if (s->pa == pa) {
			memcpy(s->bytes, ram_at(pa), FRAME);
			s->pa = 0;
		}
	}
}

static void note_op(u64 space, u64 op, u64 need, u64 pa)
{
	if (op == HILPS_MAP_PAGE && !(need & HILPS_SHARED_PAGE))
		swap_of(space, need)->pa = pa;
	for (struct swap *s = swaps; s < swaps_end && op == HILPS_END_SPACE; s++)
		if (s->space == space)
			s->space = 0;
}

u64 enter(u64 nr, u64 a0, u64 a1, u64 a2)
{
	struct call call = { .cpu = on_cpu, .nr = nr, .args = { a0, a1, a2 } };
	struct hilps_reply reply;

	trail_add(&call);
	reply = machine_call(on_cpu, nr, call.args);
	trail_set_status(reply.status);
	last_status = reply.status;

	if (nr == HILPS_CALL_COPY_USER && !HILPS_OUTCOME(reply.result) && !(a2 >> 32)) {
		EXPECT(HILPS_NUMBER(reply.result) <= (u32)a2);
		memcpy(copied, arguments(), HILPS_NUMBER(reply.result));
		memset(arguments(), 0, HILPS_NUMBER(reply.result));
	}
	check_no_marks(&reply, sizeof(reply));
	check_no_marks(arguments(), FRAME);
	for (int i = 0; i < NR_FRAMES; i++) {
		if (is_visible(POOL(i)) && !was_visible[i])
			take_back(POOL(i));
		was_visible[i] = is_visible(POOL(i));
	}
	if (nr == HILPS_CALL_PROTECT && !reply.result)
		note_op(a0 & -FRAME, a0 % FRAME, a1, a2);
	return reply.result;
}

u64 free_frame(void)
{
	static unsigned int next;

	for (int i = 1; i < NR_FRAMES; i++) {
		next = next % (NR_FRAMES - 1) + 1;
		if (is_visible(POOL(next)))
			return POOL(next);
	}
	return 0;
}

u64 supply_frame(void)
{
	return protect_op(free_frame(), HILPS_GIVE_FRAME, 0, 0);
}

u64 supply_page(u64 space, u64 need)
{
	const struct swap *swap = swap_of(space, need);
	u64 index = (need - IMAGE) / FRAME, outcome, pa;

	need &= ~0xffULL;
	if (need & HILPS_SHARED_PAGE)
		return protect_op(space, HILPS_MAP_PAGE, need, SHARED_FRAME);

	/* This fails if the page has been dropped, and a relative still has the frame. */
	outcome = swap->pa ? protect_op(space, HILPS_MAP_PAGE, need, swap->pa) : HILPS_FAILED;
	pa = outcome == HILPS_FAILED ? free_frame() : 0;
	if (!pa)
		return outcome;
	memcpy(ram_at(pa), swap->bytes, FRAME);
	if (index < IMAGE_PAGES)
		memcpy(arguments(), &tags[index], sizeof(*tags));
	return protect_op(space, HILPS_MAP_PAGE, need, pa);
}
