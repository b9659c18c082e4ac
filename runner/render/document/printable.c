#include "render/document/printable.h"

#include <string.h>
#include <utf8proc.h>

#include "base/hash.h"

enum { LONG_WORD = 12 };
static const double WIDE_BREADTH = 1.35;

uint32_t utf8_next(const char **text) {
    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &code);
    *text += length > 0 ? length : 1;
    return length > 0 ? (uint32_t)code : UTF8_INVALID;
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

/* Moves past a character and returns its width. `wide` is the width of capitals and the like. */
static double next_width(const char **text, double wide) {
    uint32_t code = utf8_next(text);
    bool is_wide = (code >= 'A' && code <= 'Z') || code == 'm' || code == 'w' || code == '=';
    return is_wide ? wide : utf8proc_charwidth((utf8proc_int32_t)code);
}

static double width_of(const char *text, double wide) {
    double width = 0;
    while (*text)
        width += next_width(&text, wide);
    return width;
}

size_t printable_width(const char *text) {
    return (size_t)width_of(text, 1);
}

double printable_breadth(const char *text) {
    return width_of(text, WIDE_BREADTH);
}

/* The length of the start that fits in `width`, but of one character at least. */
static size_t bytes_within(const char *text, size_t width, double wide) {
    const char *end = text;
    double left = (double)width - next_width(&end, wide);
    for (const char *next = end; *next && (left -= next_width(&next, wide)) >= 0;)
        end = next;
    return (size_t)(end - text);
}

const char *printable_within(struct arena *arena, const char *text, size_t width) {
    text = printable(arena, text);
    if (printable_width(text) <= width)
        return text;
    return arena_format(arena, "%.*s...", (int)bytes_within(text, width - 3, 1), text);
}

/* The start of the word in which `name` parts from the name that is most like it. */
static const char *parting_word(const char *name, string_list names) {
    size_t most = 0;
    EACH(other, names) {
        size_t shared = 0;
        while (name[shared] && name[shared] == (*other)[shared])
            shared++;
        most = name[shared] != (*other)[shared] && shared > most ? shared : most;
    }
    for (size_t back = 0; back < most && back < LONG_WORD; back++)
        if (strchr(" _-/", name[most - back - 1]))
            return name + most - back;
    while (most && (name[most] & 0xc0) == 0x80) /* inside a character */
        most--;
    return name + most;
}

static const char *cut_apart(struct arena *arena, const char *name, string_list names,
                             size_t width) {
    if (printable_width(name) <= width)
        return name;
    const char *word = parting_word(name, names);
    size_t head = bytes_within(name, width / 3, 1);
    if (word <= name + head + 3)
        return printable_within(arena, name, width);
    return arena_format(arena, "%.*s...%s", (int)head, name,
                        printable_within(arena, word, width - width / 3 - 3));
}

string_list printable_apart(struct arena *arena, string_list names, size_t width) {
    string_list whole = {0}, cut = {0};
    struct hash_index distinct = {0}, distinct_cut = {0};
    EACH(name, names)
        LIST_ADD(arena, whole, printable(arena, *name));
    EACH(name, whole) {
        LIST_ADD(arena, cut, cut_apart(arena, *name, whole, width));
        hash_index_insert(&distinct, hash_string(0, *name));
        hash_index_insert(&distinct_cut, hash_string(0, cut.items[cut.count - 1]));
    }
    bool are_apart = distinct.count == distinct_cut.count;
    hash_index_release(&distinct);
    hash_index_release(&distinct_cut);
    return are_apart ? cut : printable_apart(arena, whole, width + width / 2);
}

string_list printable_lines(struct arena *arena, const char *text, size_t width) {
    string_list lines = {0};
    text = printable(arena, text);
    while (*(text += strspn(text, " "))) {
        size_t length = bytes_within(text, width, WIDE_BREADTH);
        const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        length = space ? (size_t)(space - text) : length;
        LIST_ADD(arena, lines, arena_copy(arena, text, length));
        text += length;
    }
    return lines;
}
