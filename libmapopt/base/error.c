#include "base/error.h"

#include "base/number.h"

#include <string.h>

void mo_error_set(mapopt_error *error, mapopt_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    mo_vformat(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    /* Messages quote input, which must not reach a terminal as control codes. */
    for (char *c = error->message; *c; c++)
        if (((unsigned char)*c < ' ' && *c != '\n') || *c == '\x7f')
            *c = *c == '\t' ? ' ' : '?';
}

void mo_error_set_errno(mapopt_error *error, mapopt_status status, const char *path,
                        const char *action, int code)
{
    char words[128];
    mo_error_set(error, status, "%s: cannot %s: %s", path, action,
                 strerror_r(code, words, sizeof words));
}
