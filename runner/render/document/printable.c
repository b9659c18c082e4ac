#include "render/document/printable.h"

#include <string.h>

uint32_t utf8_next(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return UTF8_INVALID;
    size_t more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
    uint32_t code = bytes[0] & (0x3fU >> more);
    for (size_t i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return UTF8_INVALID;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return UTF8_INVALID;
    *text += more;
    return code;
}

static bool is_harmless(uint32_t code) {
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code >= ' ' && !(code >= 0x7f && code < 0xa0) && !reorders && (code | 1) != 0xffff;
}

const char *printable(struct arena *arena, const char *text) {
    if (!*text)
        return "";
    char *clean = arena_new(arena, strlen(text) + 1, 1), *end = clean;
    while (*text) {
        const char *start = text;
        uint32_t code = utf8_next(&text);
        if (is_harmless(code))
            end = mempcpy(end, start, (size_t)(text - start));
        else
            *end++ = strchr("\t\r\n", *start) ? ' ' : '?';
    }
    while (end > clean && end[-1] == ' ')
        *--end = '\0';
    return clean;
}

size_t printable_width(const char *text) {
    size_t width = 0;
    for (; *text; width++)
        utf8_next(&text);
    return width;
}

static double next_breadth(const char **text) {
    uint32_t code = utf8_next(text);
    return code >= 'A' && code <= 'Z' ? 1.35 : 1;
}

double printable_breadth(const char *text) {
    double breadth = 0;
    while (*text)
        breadth += next_breadth(&text);
    return breadth;
}

/* Of one character at least. */
static size_t bytes_within(const char *text, double breadth) {
    const char *end = text;
    breadth -= next_breadth(&end);
    for (const char *next = end; *next && (breadth -= next_breadth(&next)) >= 0;)
        end = next;
    return (size_t)(end - text);
}

static size_t bytes_in(const char *text, size_t characters) {
    const char *end = text;
    while (*end && characters--)
        utf8_next(&end);
    return (size_t)(end - text);
}

const char *printable_within(struct arena *arena, const char *text, size_t width) {
    text = printable(arena, text);
    if (printable_width(text) <= width)
        return text;
    return arena_format(arena, "%.*s...", (int)bytes_in(text, width - 3), text);
}

string_list printable_lines(struct arena *arena, const char *text, size_t width) {
    string_list lines = {0};
    text = printable(arena, text);
    while (*(text += strspn(text, " "))) {
        size_t length = bytes_within(text, (double)width);
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        length = space ? (size_t)(space - text) : length;
        LIST_ADD(arena, lines, arena_copy(arena, text, length));
        text += length;
    }
    return lines;
}
