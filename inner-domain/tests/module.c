// SPDX-License-Identifier: GPL-2.0-only
#include "module.h"

#include "../crypto/container.h"

void module_describe(struct module *module)
{
	*module = (struct module){ .header = {
		.container = {
			.magic = HILPS_CONTAINER_MAGIC,
			.version = HILPS_CONTAINER_VERSION,
			.kind = HILPS_CONTAINER_MODULE,
			.pages = 3,
			.text_pages = 1,
			.entry = M_START - M_TEXT,
		},
		.manifest = {
			.id = "module",
			.data_page = 2,
			.zero_pages = (M_END - M_ZEROES) / FRAME,
			.stack_pages = 1,
			.nr_entries = 1,
			.entries = { { "entry", { HILPS_SCC_IN, HILPS_SCC_SHARED }, M_ENTRY } },
		},
	} };
}

void module_sign(struct module *module, const char *developer)
{
	struct hilps_scc_header *header = &module->header;
	struct key key;

	sign_container(&header->container, developer, &key);
	tag_data(header->tag, &header->manifest, sizeof(header->manifest), &key,
		 HILPS_MANIFEST_NONCE);
	for (u64 index = 0; PAGE_AT(index) < M_ZEROES; index++) {
		struct copy *copy = copy_of(module, PAGE_AT(index));

		memcpy(copy->bytes, &(u64){ MARK(index) }, sizeof(u64));
		*(struct tag *)copy->tag = page_encrypt(copy->bytes, &key, index);
	}
}

u64 scc_served(const struct module *module, u64 op, u64 a, u64 b)
{
	u8 page[sizeof(module->header)];
	u64 outcome;

	memcpy(page, arguments(), sizeof(page));
	while ((outcome = enter(HILPS_CALL_SCC, module->handle | op, a, b)) == HILPS_NEEDS_FRAMES) {
		EXPECT(!supply_frame());
		memcpy(arguments(), page, sizeof(page));
	}
	return outcome;
}

u64 module_open(struct module *module)
{
	u64 outcome;

	memcpy(arguments(), &module->header, sizeof(module->header));
	outcome = SCC(module, OPEN, 0, 0);
	if (!HILPS_OUTCOME(outcome))
		module->handle = outcome;
	return HILPS_OUTCOME(outcome) ? outcome : HILPS_DONE;
}

void module_start(struct module *module)
{
	module_describe(module);
	module_sign(module, "developer");
	EXPECT(!module_open(module));
}

void module_end(struct module *module)
{
	u64 outcome;

	while ((outcome = SCC(module, END, 0, 0)) == HILPS_AGAIN)
		;
	EXPECT(!outcome);
}

u64 module_load(struct module *module, u64 va)
{
	const struct copy *copy = copy_of(module, va);

	memcpy(ram_at(SHARED_FRAME), copy->bytes, FRAME);
	memcpy(arguments(), copy->tag, sizeof(copy->tag));
	return SCC(module, LOAD, va, SHARED_FRAME);
}

u64 module_evict(struct module *module, u64 va)
{
	struct copy *copy = copy_of(module, va);
	u64 outcome = SCC(module, EVICT, va, SHARED_FRAME);

	check_no_marks(ram_at(SHARED_FRAME), FRAME);
	if (outcome == HILPS_DONE) {
		memcpy(copy->bytes, ram_at(SHARED_FRAME), FRAME);
		memcpy(copy->tag, arguments(), sizeof(copy->tag));
	}
	return outcome;
}
