#include "base/template.h"

#include <string.h>

#include "base/embedded.h"

const char *embedded_template_fill(struct arena *arena, const char *path,
                                   const struct placeholder *placeholders) {
    struct text filled = {0};
    for (const char *next = embedded_text(path); *next;) {
        const struct placeholder *placeholder = placeholders;
        while (placeholder->name && !string_starts(next, placeholder->name))
            placeholder++;
        if (placeholder->name)
            text_add(&filled, placeholder->value);
        else
            text_add_char(&filled, *next);
        next += placeholder->name ? strlen(placeholder->name) : 1;
    }
    return text_finish(&filled, arena);
}
