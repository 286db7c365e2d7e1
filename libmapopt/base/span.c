#include "base/span.h"

#include <string.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool parts_words(char c, const char *separators)
{
    for (; *separators; separators++)
        if (c == *separators)
            return true;
    return is_blank(c);
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

mo_span mo_span_of(const char *string)
{
    return (mo_span){string, strlen(string)};
}

mo_span mo_span_trim(mo_span span)
{
    while (span.length > 0 && is_blank(span.start[0])) {
        span.start++;
        span.length--;
    }
    while (span.length > 0 && is_blank(span.start[span.length - 1]))
        span.length--;
    return span;
}

bool mo_span_is(mo_span span, const char *word)
{
    if (span.length != strlen(word))
        return false;
    for (size_t i = 0; i < span.length; i++)
        if (lower_case(span.start[i]) != lower_case(word[i]))
            return false;
    return true;
}

bool mo_span_next_word(mo_span *rest, const char *separators, mo_span *word)
{
    size_t first = 0;
    while (first < rest->length && parts_words(rest->start[first], separators))
        first++;
    size_t end = first;
    while (end < rest->length && !parts_words(rest->start[end], separators))
        end++;
    if (end == first)
        return false;
    *word = (mo_span){rest->start + first, end - first};
    *rest = (mo_span){rest->start + end, rest->length - end};
    return true;
}

bool mo_span_cut(mo_span *rest, char separator, mo_span *head)
{
    const char *found = memchr(rest->start, separator, rest->length);
    *head = (mo_span){rest->start, found ? (size_t)(found - rest->start) : rest->length};
    size_t taken = head->length + (found != NULL);
    *rest = (mo_span){rest->start + taken, rest->length - taken};
    return found != NULL;
}
