// SPDX-License-Identifier: GPL-2.0-only
/* hilpsctl's command line. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "ctl.h"

#define misuse(...)	(complain(__VA_ARGS__), exit(EXIT_USAGE))

static const struct command {
	const char *name;
	const char *arguments;
	const char *purpose;
	int (*run)(const struct options *options);
	const char *options;	/* the letters of those that it takes */
	int least, most;
} commands[] = {
	{ "status", "", "show the mode, key, policy, guards and log", command_status, "", 0, 0 },
	{ "stats", "", "show the counts of calls and refusals", command_stats, "", 0, 0 },
	{ "policy check", "FILE", "check a policy, and load nothing", command_check, "", 1, 1 },
	{ "policy load", "FILE", "replace the policy", command_load, "", 1, 1 },
	{ "policy show", "", "print the policy in force", command_show, "", 0, 0 },
	{ "policy lock", "", "refuse any other policy until reboot", command_lock, "", 0, 0 },
	{ "log verify", "[FILE...]", "check a saved log, or the live one", command_verify, "kpc",
	  0, INT_MAX },
	{ "log", "", "print the log", command_log, "fjFc", 0, 0 },
	{ "keygen", "FILE", "make a device key", command_keygen, "", 1, 1 },
	{ "tell", "APP OP [NUMBER...]", "send an application a message", command_tell, "", 2, 8 },
};

static const struct option long_options[] = {
	{ "challenge",	required_argument,	NULL, 'c' },
	{ "follow",	no_argument,		NULL, 'f' },
	{ "from",	required_argument,	NULL, 'F' },
	{ "help",	no_argument,		NULL, 'h' },
	{ "json",	no_argument,		NULL, 'j' },
	{ "key",	required_argument,	NULL, 'k' },
	{ "partial",	no_argument,		NULL, 'p' },
	{ 0 }
};

static const char options_help[] = "\n"
	"Options of log:\n"
	"  -f, --follow      wait for more, until interrupted\n"
	"  -j, --json        one object on each line; only this form can be verified\n"
	"  --from N          start at record N\n"
	"  --challenge N     put N into the closing mark\n"
	"\n"
	"Options of log verify:\n"
	"  -k, --key FILE    use this device key, and not the inner domain\n"
	"  --partial         accept a log that lacks its start or its closing mark\n"
	"  --challenge N     require N in the closing mark\n"
	"\n"
	"A FILE of - is standard input. A policy has one rule on each line. The first\n"
	"that matches decides; ACTION is allow, log or deny:\n"
	"  ACTION syscall NAME...|all\n"
	"  ACTION connect ADDRESS[/LENGTH]|any [port PORT[-PORT]...]\n"
	"  ACTION ioctl   REQUEST...|binder|all\n"
	"  ACTION write   GUARD...|all\n"
	"It may have up to 512 rules and 1 MiB. See hilpsctl(8).\n";

static __noreturn void help(FILE *out, int status)
{
	fputs("usage: hilpsctl COMMAND [OPTION...]\n\nCommands:\n", out);
	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++)
		fprintf(out, "  %s %-*s %s\n", c->name, 24 - (int)strlen(c->name), c->arguments,
			c->purpose);
	fputs(options_help, out);
	exit(status);
}

static u64 option_number(void)
{
	u64 value;

	if (!parse_number(optarg, ~0ULL, &value))
		misuse("'%s' is not a number", plain_string(optarg));
	return value;
}

/* Leaves the letters of those that were given in @given. */
static void parse_options(int argc, char **argv, struct options *options, char *given)
{
	int letter;

	while ((letter = getopt_long(argc, argv, "fhjk:", long_options, NULL)) != -1) {
		if (letter == '?')
			misuse("see 'hilpsctl --help'");
		if (letter == 'h')
			help(stdout, EXIT_SUCCESS);
		if (letter == 'c')
			options->challenge = option_number();
		if (letter == 'F')
			options->from = option_number();
		if (letter == 'k')
			options->key = optarg;
		if (!strchr(given, letter))
			given[strlen(given)] = letter;
	}
	options->challenged = strchr(given, 'c');
	options->follow = strchr(given, 'f');
	options->json = strchr(given, 'j');
	options->partial = strchr(given, 'p');
}

/* Moves *@words past its name. */
static const struct command *find_command(char ***words)
{
	const char *first = (*words)[0], *second = (*words)[1] ?: "";

	for (const struct command *c = commands; c < commands + ARRAY_SIZE(commands); c++) {
		const char *space = strchrnul(c->name, ' ');

		if (strncmp(first, c->name, space - c->name) || first[space - c->name] ||
		    (*space && strcmp(second, space + 1)))
			continue;
		*words += 1 + !!*space;
		return c;
	}
	if (!strcmp(first, "help"))
		help(stdout, EXIT_SUCCESS);
	if (!strcmp(first, "policy"))
		misuse("policy needs check, load, show or lock");
	misuse("there is no command '%s'; see 'hilpsctl --help'", plain_string(first));
}

int main(int argc, char **argv)
{
	char given[ARRAY_SIZE(long_options)] = "";
	struct options options = { 0 };
	const struct command *command;
	int count, status;

	argv[0] = "hilpsctl";
	parse_options(argc, argv, &options, given);
	if (optind == argc)
		help(stderr, EXIT_USAGE);
	options.words = argv + optind;
	command = find_command(&options.words);

	count = argv + argc - options.words;
	if (count < command->least || count > command->most)
		misuse("usage: hilpsctl %s %s", command->name, command->arguments);
	for (const struct option *option = long_options; option->name; option++)
		if (strchr(given, option->val) && !strchr(command->options, option->val))
			misuse("%s does not take --%s", command->name, option->name);

	status = command->run(&options);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %s", strerror(errno));
	return status;
}
