#include "cli/form.h"

#include <string.h>

#include "base/embedded.h"

const char *form_fill(struct arena *arena, const char *name, const struct blank *blanks) {
    struct text filled = {0};
    for (const char *next = embedded_text(arena_format(arena, "cli/embedded/%s", name)); *next;) {
        const struct blank *blank = blanks;
        while (blank->name && !string_starts(next, blank->name))
            blank++;
        if (blank->name)
            text_add(&filled, blank->value);
        else
            text_add_char(&filled, *next);
        next += blank->name ? strlen(blank->name) : 1;
    }
    return text_finish(&filled, arena);
}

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
