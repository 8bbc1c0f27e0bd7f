// SPDX-License-Identifier: GPL-2.0-only
/* libscc, over /dev/hilps-scc. The kernel checks the file and the parameters. */
#include <errno.h>
#include <fcntl.h>
#include <hilps/scc_device.h>
#include <pthread.h>
#include <scc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(SCC_MAX_PARAMS == HILPS_SCC_MAX_PARAMS && SCC_MAX_SIZE == HILPS_SCC_MAX_SIZE &&
	       SCC_MAX_MESSAGE == HILPS_SCC_MAX_MESSAGE && SCC_IN == HILPS_SCC_IN &&
	       SCC_OUT == HILPS_SCC_OUT && SCC_SHARED == HILPS_SCC_SHARED,
	       "the public header is out of step");

struct scc {
	int device;
	pthread_mutex_t turn;		/* held through an invocation, and its handlers */
	struct scc_options options;
	struct hilps_manifest manifest;
	max_align_t message[SCC_MAX_MESSAGE / sizeof(max_align_t)];
};

/* Returns its address, or MAP_FAILED and an errno. */
static void *map_file(const char *path, size_t *size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), error;
	void *file = MAP_FAILED;
	struct stat status;

	if (fd < 0)
		return MAP_FAILED;
	errno = ENOEXEC;
	if (!fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size) {
		*size = status.st_size;
		file = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, fd, 0);
	}
	error = errno;
	close(fd);
	errno = error;
	return file;
}

static int hand_over(struct scc *scc, const struct hilps_scc_header *file, size_t size)
{
	struct hilps_scc_registration request = {
		(uintptr_t)file, size, scc->options.share, scc->options.timeout_ms
	};

	scc->device = open("/dev/" HILPS_SCC_DEVICE, O_RDWR | O_CLOEXEC);
	if (scc->device < 0)
		return errno == ENOENT ? -ENODEV : errno == EACCES ? -EPERM : -errno;
	if (ioctl(scc->device, HILPS_IOC_REGISTER, &request))
		return -errno;
	scc->manifest = file->manifest;
	return 0;
}

static struct scc *scc_new(const struct scc_options *options)
{
	struct scc *scc = calloc(1, sizeof(*scc));
	pthread_mutexattr_t kind;

	if (!scc)
		return NULL;
	if (options)
		scc->options = *options;
	pthread_mutexattr_init(&kind);
	pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_ERRORCHECK);
	pthread_mutex_init(&scc->turn, &kind);
	pthread_mutexattr_destroy(&kind);
	return scc;
}

int scc_register(const char *path, const struct scc_options *options, struct scc **result)
{
	size_t size = 0;
	void *file = map_file(path, &size);
	struct scc *scc;
	int error;

	*result = NULL;
	if (file == MAP_FAILED)
		return -errno;
	scc = scc_new(options);
	error = scc ? hand_over(scc, file, size) : -ENOMEM;
	munmap(file, size);
	if (error)
		scc_unregister(scc);
	else
		*result = scc;
	return error;
}

void scc_unregister(struct scc *scc)
{
	if (!scc)
		return;
	if (scc->device >= 0)
		close(scc->device);
	pthread_mutex_destroy(&scc->turn);
	free(scc);
}

/* The number of entry points, if it has no such one. */
static u32 find_entry(const struct hilps_manifest *manifest, const char *name)
{
	u32 i;

	for (i = 0; i < manifest->nr_entries && i < HILPS_SCC_MAX_ENTRIES; i++) {
		const struct hilps_scc_entry *entry = &manifest->entries[i];

		if (*entry->name == *name && !strncmp(entry->name, name, sizeof(entry->name)))
			break;
	}
	return i;
}

static void answer(struct scc *scc, struct hilps_scc_invocation *call)
{
	const struct scc_options *options = &scc->options;
	size_t size = options->handler ? call->message_size : 0;

	if (options->handler)
		call->result = options->handler(options->cookie, call->result, scc->message, &size);
	else
		call->result = -ENOSYS;
	call->message_size = size;
}

static int run(struct scc *scc, struct hilps_scc_invocation *call)
{
	int status = ioctl(scc->device, HILPS_IOC_INVOKE, call);

	while (status > HILPS_SCC_RETURNED) {
		if (status == HILPS_SCC_CALLS_HANDLER)
			answer(scc, call);
		status = ioctl(scc->device, HILPS_IOC_RESUME, call);
	}
	return status ? -errno : 0;
}

int scc_invoke(struct scc *scc, const char *entry, struct scc_param *params, unsigned int count,
	       long *result)
{
	struct hilps_scc_invocation call;
	int error;

	if (count > SCC_MAX_PARAMS)
		return -EINVAL;
	call.entry = find_entry(&scc->manifest, entry);
	call.count = count;
	call.message = (uintptr_t)scc->message;
	call.result = 0;
	call.message_size = 0;
	for (unsigned int i = 0; i < count; i++)
		call.params[i] = (struct hilps_scc_param){
			(uintptr_t)params[i].data, params[i].size, params[i].way
		};

	error = -pthread_mutex_lock(&scc->turn);
	if (error)
		return error;
	error = run(scc, &call);
	pthread_mutex_unlock(&scc->turn);
	if (error)
		return error;

	for (unsigned int i = 0; i < count; i++)
		params[i].size = call.params[i].size;
	if (result)
		*result = call.result;
	return 0;
}

int scc_get_stats(struct scc *scc, struct scc_stats *stats)
{
	struct hilps_scc_stats now;

	if (ioctl(scc->device, HILPS_IOC_STATS, &now))
		return -errno;
	*stats = (struct scc_stats){ now.resident, now.loads, now.writes, now.drops };
	return 0;
}
