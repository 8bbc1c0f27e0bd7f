// SPDX-License-Identifier: GPL-2.0-only
/* hilps-scan: give the inner domain's verdict on vmlinux and on modules, on the host. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cfi.h"
#include "verdict.h"

enum { ACCEPTED, REFUSED, UNREADABLE };

static const char usage[] =
	"usage: hilps-scan [-q] [-c] FILE...\n"
	"Says whether each vmlinux or module (.ko, .ko.xz, .ko.gz, .ko.zst) passes the\n"
	"inner domain's instruction scan. With -q, names only those that do not.\n"
	"With -c, first renames the forbidden CFI type hashes in the file, as Kbuild does.\n"
	"Exits with 0 if all pass, 1 if any is refused, and 2 if any cannot be read.\n";

static const char *read_all(int fd, struct elf_file *elf)
{
	size_t capacity = 0;
	ssize_t count;

	do {
		if (elf->size == capacity) {
			capacity = capacity ? 2 * capacity : 1 << 16;
			elf->data = realloc(elf->data, capacity);
			if (!elf->data)
				return strerror(errno);
		}
		count = read(fd, elf->data + elf->size, capacity - elf->size);
		if (count < 0)
			return strerror(errno);
		elf->size += count;
	} while (count);
	return NULL;
}

static const char *decompress(const char *program, int fd, struct elf_file *elf)
{
	const char *error;
	int ends[2], status;
	pid_t child;

	if (pipe(ends))
		return strerror(errno);
	child = fork();
	if (!child) {
		dup2(fd, STDIN_FILENO);
		dup2(ends[1], STDOUT_FILENO);
		close(ends[0]);
		execlp(program, program, "-dc", NULL);
		perror(program);
		_exit(1);
	}

	close(ends[1]);
	error = child < 0 ? strerror(errno) : read_all(ends[0], elf);
	close(ends[0]);
	if (child > 0 && (waitpid(child, &status, 0) < 0 || status) && !error)
		error = "cannot be decompressed";
	return error;
}

static const char *decompressor(const char *path)
{
	const char *suffix = strrchr(path, '.') ?: "";

	return !strcmp(suffix, ".xz") ? "xz" :
	       !strcmp(suffix, ".gz") ? "gzip" :
	       !strcmp(suffix, ".zst") ? "zstd" : NULL;
}

static const char *load(const char *path, struct elf_file *elf)
{
	const char *program = decompressor(path), *error;
	int fd = open(path, O_RDONLY);

	if (fd < 0)
		return strerror(errno);
	error = program ? decompress(program, fd, elf) : read_all(fd, elf);
	close(fd);
	return error ?: elf_parse(elf);
}

static bool is_signed(const struct elf_file *elf)
{
	static const char mark[] = "~Module signature appended~\n";

	return !memcmp(elf->data + elf->size - strlen(mark), mark, strlen(mark));
}

/* The size stays the same, so this cannot run out of room half way. */
static const char *save(const char *path, const struct elf_file *elf)
{
	bool written;
	FILE *file;

	if (decompressor(path) || is_signed(elf))
		return "-c cannot change a compressed or signed module";

	file = fopen(path, "r+");
	if (!file)
		return strerror(errno);
	written = fwrite(elf->data, elf->size, 1, file);
	return fclose(file) || !written ? strerror(errno) : NULL;
}

/* Kbuild asks again at every make, also after the module has been signed. */
static const char *rewrite(const char *path, struct elf_file *elf)
{
	unsigned char *before = malloc(elf->size);
	const char *error;

	if (!before)
		return strerror(errno);
	memcpy(before, elf->data, elf->size);
	error = rename_cfi_hashes(elf);
	if (!error && memcmp(before, elf->data, elf->size))
		error = save(path, elf);
	free(before);
	return error;
}

static int scan_file(const char *path, bool quiet, bool cfi)
{
	struct elf_file elf = { 0 };
	const char *error = load(path, &elf) ?: cfi ? rewrite(path, &elf) : NULL;
	unsigned long found = error ? 0 : scan_elf(&elf, path, stdout);

	free(elf.data);
	if (error) {
		fprintf(stderr, "hilps-scan: %s: %s\n", path, error);
		return UNREADABLE;
	}
	if (found)
		printf("%s: refused, with %lu forbidden instruction%s\n", path, found,
		       found == 1 ? "" : "s");
	else if (!quiet)
		printf("%s: accepted\n", path);
	return found ? REFUSED : ACCEPTED;
}

int main(int argc, char **argv)
{
	bool quiet = false, cfi = false;
	int option, worst = ACCEPTED;

	if (argc == 2 && (!strcmp(argv[1], "-h") || !strcmp(argv[1], "--help"))) {
		fputs(usage, stdout);
		return 0;
	}
	opterr = 0;
	while ((option = getopt(argc, argv, "qc")) != -1 && option != '?') {
		quiet |= option == 'q';
		cfi |= option == 'c';
	}
	if (option == '?' || optind == argc) {
		fputs(usage, stderr);
		return UNREADABLE;
	}

	for (int i = optind; i < argc; i++) {
		int verdict = scan_file(argv[i], quiet, cfi);

		if (verdict > worst)
			worst = verdict;
	}
	return worst;
}
