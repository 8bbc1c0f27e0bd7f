// SPDX-License-Identifier: GPL-2.0-only
/* Prints a container's header, and checks all that can be checked without the device key. */
#include <sodium/crypto_sign_ed25519.h>
#include <stdio.h>
#include <string.h>

#include "protect.h"

static const struct hilps_container *header_of(const char *path, const struct buffer *file)
{
	const struct hilps_container *header = (void *)file->bytes;

	if (file->size < sizeof(header->magic) ||
	    memcmp(header->magic, HILPS_CONTAINER_MAGIC, sizeof(header->magic)))
		die("%s is neither a protected program nor a key", path);
	if (file->size < sizeof(*header))
		die("%s is truncated", path);
	if (header->version != HILPS_CONTAINER_VERSION)
		die("%s is a container of version %u, and this release knows only %d", path,
		    header->version, HILPS_CONTAINER_VERSION);
	return header;
}

static void check(const char *path, const struct buffer *file, const struct hilps_container *header)
{
	if (crypto_sign_ed25519_verify_detached(header->signature, file->bytes,
						offsetof(struct hilps_container, signature),
						header->signer))
		die("%s has a wrong signature", path);
	if (file->size < hilps_container_size(header))
		die("%s is truncated", path);
	if (file->size > hilps_container_size(header) || container_crc(file) != header->crc)
		die("%s is damaged", path);
}

static void show_manifest(const struct hilps_manifest *manifest)
{
	static const char *const names[] = { "?", "in", "out", "in/out", "shared" };
	const struct hilps_scc_entry *entry = manifest->entries;

	printf("id       %s\n", printable(manifest->id, sizeof(manifest->id)));
	for (u32 n = 0; n < manifest->nr_entries && n < HILPS_SCC_MAX_ENTRIES; n++, entry++) {
		printf("entry    %s(", printable(entry->name, sizeof(entry->name)));
		for (int i = 0; i < HILPS_SCC_MAX_PARAMS && entry->ways[i]; i++)
			printf("%s%s", i ? ", " : "",
			       names[entry->ways[i] < ARRAY_SIZE(names) ? entry->ways[i] : 0]);
		puts(")");
	}
}

void command_show(const struct options *options)
{
	const char *path = options->words[0];
	struct buffer file = read_file(path);
	const struct hilps_container *header;

	if (show_key(path, &file))
		return;
	header = header_of(path, &file);
	check(path, &file, header);
	printf("version  %u\n", header->version);
	print_hex("device", header->device, sizeof(header->device));
	print_hex("signer", header->signer, sizeof(header->signer));
	printf("pages    %u\nsize     %zu\n", header->pages, file.size);
	if (header->kind == HILPS_CONTAINER_MODULE)
		show_manifest(&((struct hilps_scc_header *)file.bytes)->manifest);
}
