// SPDX-License-Identifier: GPL-2.0-only
/* hilps-protect's command line. */
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "protect.h"

#define misuse(...)	stop(EXIT_USAGE, __VA_ARGS__)

static const struct command {
	const char *name;
	const char *arguments;
	const char *purpose;
	void (*run)(const struct options *options);
	int count;
	const char *letters;		/* of its options */
} commands[] = {
	{ "adapt", "PROGRAM OUT", "encrypt and sign an arm64 program", command_adapt, 2, "dlLrsv" },
	{ "module", "ELF OUT", "encrypt and sign a sealed module", command_module, 2, "diSs" },
	{ "public-key", "DEVICE-KEY OUT", "derive its public key", command_public_key, 2, "" },
	{ "signer-key", "OUT", "make a key to sign with", command_signer_key, 1, "" },
	{ "show", "FILE", "check and describe a program, a module or a key", command_show, 1, "" },
};

static const struct option long_options[] = {
	{ "device",	  required_argument,	NULL, 'd' },
	{ "dlopen",	  required_argument,	NULL, 'l' },
	{ "help",	  no_argument,		NULL, 'h' },
	{ "id",		  required_argument,	NULL, 'i' },
	{ "library-path", required_argument,	NULL, 'L' },
	{ "signer",	  required_argument,	NULL, 's' },
	{ "stack",	  required_argument,	NULL, 'S' },
	{ "sysroot",	  required_argument,	NULL, 'r' },
	{ "verbose",	  no_argument,		NULL, 'v' },
	{ 0 }
};

static const char options_help[] = "\n"
	"Options of adapt:\n"
	"  -d, --device FILE        the public key of the device that will run it; required\n"
	"  -s, --signer FILE        the key to sign with; required\n"
	"  -r, --sysroot DIR        the root that has the interpreter and libraries; default /\n"
	"  -L, --library-path DIR   also search this folder of the sysroot; may be repeated\n"
	"  -l, --dlopen LIBRARY     also bundle this library, which is a name to search for,\n"
	"                           or a file if it has a slash; may be repeated\n"
	"  -v, --verbose            list the files that went in\n"
	"\n"
	"The program's interpreter and libraries go into OUT too, and it loads no others.\n"
	"\n"
	"Options of module:\n"
	"  -d, -s                   as above; the signer is the module's developer\n"
	"  -i, --id NAME            its ID, which its sealed data is bound to; required\n"
	"  -S, --stack BYTES        the size of its stack; default 65536\n";

static __noreturn void help(FILE *out, int status)
{
	fputs("usage: hilps-protect COMMAND [OPTION...]\n\nCommands:\n", out);
	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++)
		fprintf(out, "  %s %-*s %s\n", c->name, 25 - (int)strlen(c->name), c->arguments,
			c->purpose);
	fputs(options_help, out);
	exit(status);
}

/* Each letter that is used is set in @seen. */
static void parse_options(int argc, char **argv, struct options *options, bool *seen)
{
	const char **library = options->libraries, **folder = options->folders;
	int letter;

	while ((letter = getopt_long(argc, argv, "d:hi:l:L:r:s:S:v", long_options, NULL)) != -1) {
		seen[letter] = true;
		if (letter == 'd')
			options->device = optarg;
		else if (letter == 's')
			options->signer = optarg;
		else if (letter == 'i')
			options->id = optarg;
		else if (letter == 'S')
			options->stack = optarg;
		else if (letter == 'r')
			options->sysroot = optarg;
		else if (letter == 'l')
			*library++ = optarg;
		else if (letter == 'L')
			*folder++ = optarg;
		else if (letter == 'v')
			options->verbose = true;
		else if (letter == 'h')
			help(stdout, EXIT_SUCCESS);
		else
			misuse("see 'hilps-protect --help'");
	}
}

static void check_options(const struct command *command, const struct options *options,
			  const bool *seen)
{
	for (const struct option *option = long_options; option->name; option++) {
		if (seen[option->val] && !*command->letters)
			misuse("%s takes no options", command->name);
		if (seen[option->val] && !strchr(command->letters, option->val))
			misuse("%s does not take --%s", command->name, option->name);
	}
	if (*command->letters && !(options->device && options->signer))
		misuse("%s needs --device FILE and --signer FILE", command->name);
	if (command->run == command_module && !options->id)
		misuse("module needs --id NAME");
}

static const struct command *find_command(const char *name)
{
	if (!name)
		help(stderr, EXIT_USAGE);
	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++)
		if (!strcmp(c->name, name))
			return c;
	misuse("no command '%s'; see 'hilps-protect --help'", name);
}

int main(int argc, char **argv)
{
	struct options options = {
		.stack = "65536",
		.sysroot = "/",
		.libraries = allocate((argc + 1) * sizeof(char *)),
		.folders = allocate((argc + 1) * sizeof(char *)),
	};
	const struct command *command;
	bool seen[128] = {};

	parse_options(argc, argv, &options, seen);
	command = find_command(argv[optind]);
	options.words = argv + optind + 1;
	if (argc - optind - 1 != command->count)
		misuse("usage: hilps-protect %s %s", command->name, command->arguments);
	check_options(command, &options, seen);
	options.sysroot = sysroot_open(options.sysroot);

	command->run(&options);
	if (fflush(stdout))
		die("standard output: %s", strerror(errno));
	return EXIT_SUCCESS;
}
