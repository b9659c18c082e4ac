#include "base/shell.h"

#include <string.h>

const char *shell_word(struct arena *arena, const char *text) {
    struct text quoted = {0};
    bool is_plain = *text;
    for (const char *next = text; *next; next++) {
        is_plain &= char_in_identifier(*next) || strchr("-+=/.,:", *next);
        if (*next == '\'')
            text_add(&quoted, "'\\''");
        else
            text_add_char(&quoted, *next);
    }
    return arena_format(arena, is_plain ? "%s" : "'%s'", text_finish(&quoted, arena));
}

const char *shell_words(struct arena *arena, string_list texts) {
    struct text words = {0};
    EACH(text, texts)
        text_add_item(&words, " ", shell_word(arena, *text));
    return text_finish(&words, arena);
}
