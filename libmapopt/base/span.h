/* A piece of text that is borrowed and not NUL-terminated. */
#ifndef MO_BASE_SPAN_H
#define MO_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct mo_span {
    const char *start;
    size_t length;
} mo_span;

/* The arguments of a "%.*s" in a message, cut to a readable length. */
#define MO_QUOTE(span) (int)((span).length < 60 ? (span).length : 60), (span).start

mo_span mo_span_of(const char *string);
/* Without blanks and tabs at either end. */
mo_span mo_span_trim(mo_span span);
/* Compares ASCII letters without regard to case or locale. */
bool mo_span_is(mo_span span, const char *word);

/* Takes the next word off `rest`. Words are parted by runs of blanks, tabs and
 * the characters in `separators`. False when none is left. */
bool mo_span_next_word(mo_span *rest, const char *separators, mo_span *word);

/* Takes what comes before the first `separator` off `rest`, and the separator
 * too. Without one it takes everything, and returns false. */
bool mo_span_cut(mo_span *rest, char separator, mo_span *head);

#endif
