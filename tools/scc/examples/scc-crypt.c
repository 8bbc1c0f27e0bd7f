// SPDX-License-Identifier: GPL-2.0-only
/* Encrypts and decrypts files, with keys that it never sees. crypt.c is its module. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "common.h"
#include "crypt.h"

static const char usage[] =
	"usage: scc-crypt [OPTION...] encrypt|decrypt IN OUT\n"
	"\n"
	"  -c, --chunk BYTES    encrypt this much at a time; default 65536\n"
	"  -m, --module FILE    default " MODULES "/crypt.scc\n"
	"\n"
	"Only this device can decrypt the file. OUT is replaced whole, or not at all.\n";

static const char *module = MODULES "/crypt.scc", *input_path;
static struct crypt_header header = { .chunk_size = 65536 };
static char in[CRYPT_MAX_CHUNK + CRYPT_OVERHEAD], out[sizeof(in)];
static struct scc *scc;
static int input;

/* A last chunk is short, so it also takes in whatever has been appended. */
static void pump(const char *entry, size_t in_size, size_t out_size)
{
	long result;

	do {
		struct scc_param params[] = {
			{ in, read_fully(input, input_path, in, in_size), SCC_IN },
			{ out, out_size, SCC_OUT },
		};

		result = invoke(scc, entry, params, 2);
		if (result < 0)
			die("%s is damaged or truncated", input_path);
		output_write(out, params[1].size);
	} while (result == CRYPT_MORE);
}

static void encrypt_file(void)
{
	if (INVOKE(scc, "begin_encrypt", { &header, sizeof(header), SCC_IN_OUT }) < 0)
		die("%s refuses chunks of %u bytes", module, header.chunk_size);
	output_write(&header, sizeof(header));
	pump("encrypt", header.chunk_size, header.chunk_size + CRYPT_OVERHEAD);
}

static void decrypt_file(void)
{
	size_t size = read_fully(input, input_path, &header, sizeof(header));

	if (size < sizeof(header.magic) || memcmp(header.magic, CRYPT_MAGIC, sizeof(header.magic)))
		die("%s was not made by scc-crypt", input_path);
	if (size < sizeof(header) || header.chunk_size > CRYPT_MAX_CHUNK)
		die("%s is damaged or truncated", input_path);
	if (header.version != CRYPT_VERSION)
		die("%s has version %u, and this release knows only %d", input_path, header.version,
		    CRYPT_VERSION);
	if (INVOKE(scc, "begin_decrypt", { &header, sizeof(header), SCC_IN }) < 0)
		die("%s is damaged, or is from another device or module", input_path);
	pump("decrypt", header.chunk_size + CRYPT_OVERHEAD, header.chunk_size);
}

static void parse_options(int argc, char **argv)
{
	static const struct option options[] = {
		{ "chunk",  required_argument,	NULL, 'c' },
		{ "help",   no_argument,	NULL, 'h' },
		{ "module", required_argument,	NULL, 'm' },
		{ 0 }
	};

	for (int letter; (letter = getopt_long(argc, argv, "c:hm:", options, NULL)) != -1;) {
		if (letter == 'c') {
			header.chunk_size = parse_number("--chunk", optarg, 1, CRYPT_MAX_CHUNK);
		} else if (letter == 'm') {
			module = optarg;
		} else {
			fputs(usage, letter == 'h' ? stdout : stderr);
			exit(letter == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
		}
	}
}

int main(int argc, char **argv)
{
	char **words;

	parse_options(argc, argv);
	words = argv + optind;
	if (argc - optind != 3 || (strcmp(words[0], "encrypt") && strcmp(words[0], "decrypt"))) {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}

	input_path = words[1];
	input = open_input(input_path);
	output_begin(words[2]);
	scc = must_register(module);
	if (!strcmp(words[0], "encrypt"))
		encrypt_file();
	else
		decrypt_file();
	scc_unregister(scc);
	output_commit(true);
	return EXIT_SUCCESS;
}
