// SPDX-License-Identifier: GPL-2.0-only
/* Device keys, on the host. */
#include <errno.h>
#include <fcntl.h>
#include <sodium/crypto_generichash_blake2b.h>
#include <sodium/crypto_verify_16.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "ctl.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "keys and logs are little-endian");

static u8 log_key[HILPS_KEY_SIZE];

int command_keygen(const struct options *options)
{
	struct hilps_key_file file = { .version = HILPS_KEY_VERSION };
	const char *path = options->words[0];
	int fd, error;

	memcpy(file.magic, HILPS_KEY_MAGIC, sizeof(file.magic));
	if (getrandom(file.key, sizeof(file.key), 0) != sizeof(file.key))
		die("no random numbers: %s", strerror(errno));

	fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
	if (fd < 0)
		die("%s: %s%s", plain_string(path), strerror(errno),
		    errno == EEXIST ? "; a key is never overwritten" : "");
	errno = ENOSPC;
	if (write(fd, &file, sizeof(file)) == sizeof(file) && !fsync(fd) && !close(fd))
		return EXIT_SUCCESS;
	error = errno;
	unlink(path);
	die("%s: %s", plain_string(path), strerror(error));
}

void load_key(const char *path)
{
	FILE *input = open_input(path);
	struct hilps_key_file file;

	if (fread(&file, sizeof(file), 1, input) != 1 ||
	    memcmp(file.magic, HILPS_KEY_MAGIC, sizeof(file.magic)))
		die("%s is not a device key", input_name(path));
	if (file.version != HILPS_KEY_VERSION)
		die("%s is a key of version %u, and this release knows only %d", input_name(path),
		    file.version, HILPS_KEY_VERSION);
	fclose(input);

	crypto_generichash_blake2b(log_key, sizeof(log_key), (const u8 *)HILPS_LOG_PURPOSE,
				   strlen(HILPS_LOG_PURPOSE), file.key, sizeof(file.key));
}

bool key_accepts(const struct hilps_record *record)
{
	u8 tag[HILPS_TAG_SIZE];

	crypto_generichash_blake2b(tag, sizeof(tag), (const u8 *)record + sizeof(tag),
				   hilps_record_size(record) - sizeof(tag),
				   log_key, sizeof(log_key));
	return !crypto_verify_16(tag, record->tag);
}
