#include "base/encoding.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

bool mo_encoding_is_utf16(const char *bytes, size_t size)
{
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return true;
    return size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
}

static void append_utf8(mo_buffer *text, uint32_t code)
{
    static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    unsigned char bytes[4] = {(unsigned char)(lead[trailing] | code >> (6 * trailing))};
    for (int i = 1; i <= trailing; i++)
        bytes[i] = (unsigned char)(0x80 | ((code >> (6 * (trailing - i))) & 0x3f));
    mo_buffer_append(text, bytes, (size_t)trailing + 1);
}

/* Not iconv: it loads modules at run time, which a confined daemon may not do. */
static void convert_utf16(mo_buffer *text)
{
    const unsigned char *bytes = (const unsigned char *)text->bytes;
    size_t high = bytes[0] == 0xfe || bytes[0] == 0 ? 0 : 1;
    mo_buffer converted = {0};
    mo_buffer_append(&converted, "", 0);
    uint32_t surrogate = 0;
    for (size_t i = 0; i + 1 < text->size; i += 2) {
        uint32_t unit = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        if (unit >= 0xd800 && unit < 0xdc00)
            surrogate = unit - 0xd800;
        else if (unit >= 0xdc00 && unit < 0xe000)
            append_utf8(&converted, 0x10000 + (surrogate << 10) + (unit - 0xdc00));
        else
            append_utf8(&converted, unit);
    }
    mo_buffer_release(text);
    *text = converted;
}

static const struct substitution {
    const char *found;
    char plain; /* NUL drops it */
} substitutions[] = {
    {"\r\n", '\n'},    {"\r", '\n'},          {"\xef\xbb\xbf", '\0'}, {"\xe2\x80\x8b", '\0'},
    {"\xc2\xa0", ' '}, {"\xe2\x80\xaf", ' '}, {"\xe2\x88\x92", '-'},
};

static const struct substitution *substitution_at(const char *text)
{
    if (*text != '\r' && (unsigned char)*text < 0x80)
        return NULL;
    for (size_t i = 0; i < MO_COUNT(substitutions); i++)
        if (strncmp(text, substitutions[i].found, strlen(substitutions[i].found)) == 0)
            return &substitutions[i];
    return NULL;
}

void mo_encoding_normalise(mo_buffer *text)
{
    if (!text->failed && mo_encoding_is_utf16(text->bytes, text->size))
        convert_utf16(text);
    if (text->failed)
        return;
    char *bytes = text->bytes;
    size_t kept = 0;
    for (size_t i = 0, size = text->size; i < size;) {
        const struct substitution *substitution = substitution_at(bytes + i);
        if (!substitution) {
            bytes[kept++] = bytes[i++];
            continue;
        }
        i += strlen(substitution->found);
        if (substitution->plain)
            bytes[kept++] = substitution->plain;
    }
    if (kept > 0 && bytes[kept - 1] == '\x1a')
        kept--;
    bytes[kept] = '\0';
    text->size = kept;
}
