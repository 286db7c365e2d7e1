/* Text built in memory. Start from {0}. A failure to grow sticks, so that a
 * writer checks once, at the end. */
#ifndef MO_BASE_BUFFER_H
#define MO_BASE_BUFFER_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct mo_buffer {
    char *bytes; /* NUL-terminated once anything has been added */
    size_t size;
    size_t capacity;
    bool failed;
} mo_buffer;

void mo_buffer_append(mo_buffer *buffer, const void *bytes, size_t size);
/* In the C locale. */
MO_PRINTF(2) void mo_buffer_printf(mo_buffer *buffer, const char *format, ...);
void mo_buffer_release(mo_buffer *buffer);

/* Writes the file whole or not at all, and releases the buffer. */
mapopt_status mo_buffer_save(mo_buffer *buffer, const char *path, mapopt_error *error);

#endif
