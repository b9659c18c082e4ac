#include "base/template.h"

#include <string.h>

#include "base/embedded.h"

const char *embedded_template_fill(struct arena *arena, const char *name,
                                   const struct placeholder *blanks) {
    struct text filled = {0};
    for (const char *next = embedded_text(arena_format(arena, "cli/embedded/%s", name)); *next;) {
        const struct placeholder *blank = blanks;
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
