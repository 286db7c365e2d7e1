/* Filling a mapopt_error. */
#ifndef MO_BASE_ERROR_H
#define MO_BASE_ERROR_H

#include <mapopt/status.h>

#define MO_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Returns from the caller if `call` fails. */
#define MO_TRY(call)                                                                               \
    do {                                                                                           \
        mapopt_status mo_tried = (call);                                                           \
        if (mo_tried != MAPOPT_OK)                                                                 \
            return mo_tried;                                                                       \
    } while (0)

MO_PRINTF(3) void mo_error_set(mapopt_error *error, mapopt_status status, const char *format, ...);
/* "path: cannot `action`: " and the system's words for `code`, an errno. */
void mo_error_set_errno(mapopt_error *error, mapopt_status status, const char *path,
                        const char *action, int code);

/* Macros, so that static analysis sees that the status is a failure. */
#define mo_fail(error, status, ...) (mo_error_set(error, status, __VA_ARGS__), (status))
#define mo_fail_errno(error, status, path, action, code)                                           \
    (mo_error_set_errno(error, status, path, action, code), (status))
#define mo_fail_memory(error) mo_fail(error, MAPOPT_ERROR_MEMORY, "out of memory")

#endif
