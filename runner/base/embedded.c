#include "base/embedded.h"

#include <string.h>

const char *embedded_text(const char *path) {
    const struct embedded_file *file = embedded_files;
    while (file->path && !string_equal(file->path, path))
        file++;
    return file->text;
}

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
