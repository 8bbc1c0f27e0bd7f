// SPDX-License-Identifier: GPL-2.0-only
/* Time-based one-time passwords, from a secret that it sees only once. otp.c is its module. */
#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "common.h"
#include "otp.h"

static const char usage[] =
	"usage: scc-otp [OPTION...] add FILE    seal a base32 secret from standard input\n"
	"       scc-otp [OPTION...] code FILE   print its password\n"
	"\n"
	"  -a, --hash NAME        for add: sha1 (default), sha256 or sha512\n"
	"  -d, --digits N         for add: 6 (default) to 8\n"
	"  -p, --period SECONDS   for add: default 30\n"
	"  -t, --time SECONDS     for code: since 1970; default now\n"
	"  -m, --module FILE      default " MODULES "/otp.scc\n";

static const char *module = MODULES "/otp.scc";
static struct otp_token token = { OTP_VERSION, OTP_SHA1, OTP_MIN_DIGITS, .period = 30 };
static uint64_t now;
static bool has_token_option, has_time;

/* RFC 4648, in either case. Services show secrets with spaces, and with or without padding. */
static void read_secret(void)
{
	static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
	unsigned int bits = 0, count = 0;
	bool padded = false;

	setbuf(stdin, NULL);
	for (int letter; (letter = getchar()) != EOF && letter != '\n';) {
		const char *found = letter ? strchr(alphabet, toupper(letter)) : NULL;

		padded |= letter == '=';
		if (letter == '=' || isspace(letter))
			continue;
		if (!found || padded)
			die("the secret is not base32, which has only A to Z and 2 to 7");
		bits = bits << 5 | (found - alphabet);
		count += 5;
		if (count < 8)
			continue;
		if (token.size == sizeof(token.secret))
			die("the secret is longer than %zu bytes", sizeof(token.secret));
		count -= 8;
		token.secret[token.size++] = bits >> count;
	}
	if (!token.size)
		die("there is no secret on standard input");
}

static void add(struct scc *scc, const char *path)
{
	char sealed[OTP_SEALED_SIZE];

	output_begin(path);
	read_secret();
	if (INVOKE(scc, "enrol", { &token, sizeof(token), SCC_IN },
		   { sealed, sizeof(sealed), SCC_OUT }) < 0)
		die("%s refuses the token", module);
	explicit_bzero(&token, sizeof(token));
	output_write(sealed, sizeof(sealed));
	output_commit(false);
}

static void code(struct scc *scc, const char *path)
{
	char sealed[OTP_SEALED_SIZE + 1], digits[OTP_MAX_DIGITS];
	size_t size = read_fully(open_input(path), path, sealed, sizeof(sealed));
	long count = INVOKE(scc, "generate", { sealed, size, SCC_IN },
			    { &now, sizeof(now), SCC_IN }, { digits, sizeof(digits), SCC_OUT });

	if (count < 0)
		die("%s is damaged, or is not a token from this device and module", path);
	if (printf("%.*s\n", (int)count, digits) < 0 || fflush(stdout))
		err(EXIT_FAILURE, "standard output");
}

static enum otp_hash parse_hash(const char *name)
{
	static const char *const names[OTP_HASHES] = { "sha1", "sha256", "sha512" };

	for (enum otp_hash hash = 0; hash < OTP_HASHES; hash++)
		if (!strcasecmp(name, names[hash]))
			return hash;
	errx(EXIT_USAGE, "--hash must be sha1, sha256 or sha512, not '%s'", name);
}

static void take_option(int letter)
{
	has_token_option |= letter == 'a' || letter == 'd' || letter == 'p';
	has_time |= letter == 't';

	if (letter == 'a') {
		token.hash = parse_hash(optarg);
	} else if (letter == 'd') {
		token.digits = parse_number("--digits", optarg, OTP_MIN_DIGITS, OTP_MAX_DIGITS);
	} else if (letter == 'p') {
		token.period = parse_number("--period", optarg, 1, UINT32_MAX);
	} else if (letter == 't') {
		now = parse_number("--time", optarg, 0, UINT64_MAX);
	} else if (letter == 'm') {
		module = optarg;
	} else {
		fputs(usage, letter == 'h' ? stdout : stderr);
		exit(letter == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
	}
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "digits", required_argument,	NULL, 'd' },
		{ "hash",   required_argument,	NULL, 'a' },
		{ "help",   no_argument,	NULL, 'h' },
		{ "module", required_argument,	NULL, 'm' },
		{ "period", required_argument,	NULL, 'p' },
		{ "time",   required_argument,	NULL, 't' },
		{ 0 }
	};
	const char *command;
	struct scc *scc;
	bool adding;

	now = time(NULL);
	for (int letter; (letter = getopt_long(argc, argv, "a:d:hm:p:t:", options, NULL)) != -1;)
		take_option(letter);
	command = argc - optind == 2 ? argv[optind] : "";
	adding = !strcmp(command, "add");
	if (adding ? has_time : has_token_option || strcmp(command, "code")) {
		fputs(usage, stderr);
		return EXIT_USAGE;
	}

	scc = must_register(module);
	(adding ? add : code)(scc, argv[optind + 1]);
	scc_unregister(scc);
	return EXIT_SUCCESS;
}
