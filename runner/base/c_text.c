#include "base/c_text.h"

#include <string.h>

/* A quote without a partner on its line, as in #error don't, is one character. */
static const char *skip_quoted(const char *text) {
    const char *end = text + 1;
    for (; *end && *end != *text && *end != '\n'; end++)
        end += *end == '\\' && end[1];
    return *end == *text ? end + 1 : text + 1;
}

const char *c_text_skip(const char *text) {
    if (string_starts(text, "//"))
        return text + strcspn(text, "\n");
    const char *end = string_starts(text, "/*") ? strstr(text + 2, "*/") : NULL;
    if (end)
        return end + 2;
    if (*text == '"' || *text == '\'')
        return skip_quoted(text);
    bool is_number = *text >= '0' && *text <= '9'; /* such as 1'000 */
    for (end = text; char_in_identifier(*end) || (is_number && *end == '\'');)
        end++;
    return end > text ? end : text + 1;
}

const char *c_text_skip_blanks(const char *text) {
    while (*text == ' ' || *text == '\t' || string_starts(text, "/*"))
        text = c_text_skip(text);
    return text;
}

bool c_text_is(const char *text, const char *word) {
    return string_starts(text, word) && !char_in_identifier(text[strlen(word)]);
}

const char *c_text_unwrap(struct arena *arena, const char *text) {
    struct text contents = {0};
    bool found = false;
    for (const char *at = text, *next; *at; at = next) {
        at += string_starts(at, "u8R\"") ? strlen("u8") : 0;
        const char *start = string_starts(at, "R\"") ? at + strcspn(at, "(\n") : "", *end = NULL;
        const char *closer =
            *start == '(' ? arena_format(arena, ")%.*s\"", (int)(start - at - 2), at + 2) : NULL;
        if (closer && (end = strstr(start, closer)))
            text_format(&contents, "%.*s", (int)(end - start - 1), start + 1);
        found |= end != NULL;
        next = end ? end + strlen(closer) : c_text_skip(at);
        for (; !end && at < next; at++)
            if (*at == '\n')
                text_add_char(&contents, '\n');
    }
    const char *unwrapped = text_finish(&contents, arena);
    return found ? unwrapped : text;
}
