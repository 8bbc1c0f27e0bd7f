// SPDX-License-Identifier: GPL-2.0-only
/* Memory that grows. */
#include <string.h>

#include "protect.h"

void *allocate(size_t size)
{
	void *memory = calloc(1, size);

	if (!memory)
		die("out of memory");
	return memory;
}

/* Adds zeroes if @bytes is NULL. Returns their offset, since the buffer may move. */
size_t append(struct buffer *buffer, const void *bytes, size_t size)
{
	size_t at = buffer->size;

	buffer->size += size;
	if (buffer->size >= buffer->capacity) {
		buffer->capacity = buffer->size + buffer->size / 2 + PAGE;
		buffer->bytes = realloc(buffer->bytes, buffer->capacity);
		if (!buffer->bytes)
			die("out of memory");
	}
	if (bytes)
		memcpy(buffer->bytes + at, bytes, size);
	else
		memset(buffer->bytes + at, 0, size);
	return at;
}

void pad(struct buffer *buffer, size_t alignment)
{
	append(buffer, NULL, -buffer->size % alignment);
}
