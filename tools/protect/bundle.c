// SPDX-License-Identifier: GPL-2.0-only
/* Gathers a program, its interpreter and every library that they need. */
#include <string.h>

#include "protect.h"

#define GLIBC_INTERPRETER	"ld-linux-aarch64.so.1"
#define GLIBC_MARK		"GLIBC_PRIVATE"
/* glibc opens this, unasked, to end or cancel a thread and for backtrace(). */
#define UNWINDER		"libgcc_s.so.1"

static struct member *checked(struct member *member)
{
	if (*member->elf.fault)
		die("%s %s", member->path, member->elf.fault);
	return member;
}

static const char *soname(const struct member *member)
{
	return elf_string(&member->elf, DT_SONAME, 0) ?: "";
}

static const struct member *find_alias(const struct bundle *bundle, const char *name)
{
	for (const struct alias *alias = bundle->aliases; alias; alias = alias->next)
		if (!strcmp(alias->name, name))
			return alias->member;
	return NULL;
}

static void add_alias(struct bundle *bundle, const char *name, const struct member *member)
{
	const struct member *holder = find_alias(bundle, name);
	struct alias *alias;

	if (holder && holder != member)
		die("%s and %s both go by the name %s", holder->path, member->path, name);
	if (holder)
		return;
	alias = allocate(sizeof(*alias));
	*alias = (struct alias) { name, member, bundle->aliases };
	bundle->aliases = alias;
}

/* Returns the earlier member, if this file already is one. */
static const struct member *add_member(struct bundle *bundle, struct member *member)
{
	struct member **link = &bundle->members;

	for (; *link; link = &(*link)->next, member->index++)
		if (!strcmp((*link)->path, member->path))
			return *link;
	*link = member;
	return member;
}

static void add_library(struct bundle *bundle, struct member *library, const char *name,
			const struct member *user)
{
	const struct member *member;

	if (checked(library)->elf.header->e_type != ET_DYN)
		die("%s is not a shared library", library->path);
	library->needed_by = user;
	member = add_member(bundle, library);
	add_alias(bundle, base_name(name), member);
	if (*soname(member) && !find_alias(bundle, base_name(soname(member))))
		add_alias(bundle, base_name(soname(member)), member);
}

static struct member *find(const struct options *options, const struct member *user,
			   const char *name)
{
	struct member *member = search(options, user, name);

	if (!member)
		die("%s needs %s, and the sysroot %s has none for arm64", user->path, name,
		    *options->sysroot ? options->sysroot : "/");
	return member;
}

static void need(struct bundle *bundle, const struct options *options, const struct member *user,
		 const char *name)
{
	if (!find_alias(bundle, name))
		add_library(bundle, find(options, user, name), name, user);
}

/* Breadth first, as the interpreter goes. A second pass finds only what is new. */
static void add_dependencies(struct bundle *bundle, const struct options *options)
{
	for (const struct member *user = bundle->members; user; user = user->next)
		for (size_t i = 0; elf_string(&user->elf, DT_NEEDED, i); i++)
			need(bundle, options, user, elf_string(&user->elf, DT_NEEDED, i));
}

static bool is_glibc(const struct member *interpreter)
{
	const struct elf_file *elf = &interpreter->elf;

	return !strcmp(soname(interpreter), GLIBC_INTERPRETER) && elf->header->e_entry &&
	       memmem(elf->bytes, elf->size, GLIBC_MARK, strlen(GLIBC_MARK));
}

/* The stub serves just the calls with which glibc's loads a library. */
static void add_interpreter(struct bundle *bundle, const struct options *options)
{
	const struct member *program = bundle->members;
	const char *name = program->elf.interpreter;
	struct member *interpreter = NULL;

	if (!strcmp(base_name(name), GLIBC_INTERPRETER))
		interpreter = checked(find(options, program, name));
	if (!interpreter || !is_glibc(interpreter) || !strcmp(interpreter->path, program->path))
		die("%s has the interpreter %s, and only glibc's is supported; link it statically",
		    program->path, name);
	add_library(bundle, interpreter, name, program);
}

static void add_opened_libraries(struct bundle *bundle, const struct options *options)
{
	const struct member *program = bundle->members;
	struct member *unwinder;

	for (const char **name = options->libraries; *name; name++) {
		if (strchr(*name, '/'))
			add_library(bundle, member_read(place_of_argument(options->sysroot, *name)),
				    *name, program);
		else
			need(bundle, options, program, *name);
	}
	unwinder = find_alias(bundle, UNWINDER) ? NULL : search(options, program, UNWINDER);
	if (unwinder)
		add_library(bundle, unwinder, UNWINDER, program);
}

struct bundle bundle_gather(const struct options *options)
{
	struct place place = place_of_argument(options->sysroot, options->words[0]);
	struct member *program = checked(member_read(place));
	struct bundle bundle = { .members = program };

	if (elf_is_library(&program->elf))
		die("%s is a shared library, not a program", program->path);
	if (!program->elf.interpreter) {
		if (*options->libraries)
			die("%s is static, so it cannot open bundled libraries", program->path);
		return bundle;
	}

	add_interpreter(&bundle, options);
	add_dependencies(&bundle, options);
	add_opened_libraries(&bundle, options);
	add_dependencies(&bundle, options);
	return bundle;
}
