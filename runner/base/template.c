#include "base/template.h"

#include <string.h>

template_pieces template_split(struct arena *arena, const char *text) {
    template_pieces pieces = {0};
    for (const char *next = text;;) {
        const char *sign = strchrnul(next, '$');
        bool is_escape = string_starts(sign, "$$"), is_braced = string_starts(sign, "${");
        struct template_piece piece = {arena_copy(arena, next, (size_t)(sign - next) + is_escape),
                                       NULL, (size_t)(sign - text), 1 + (size_t)is_escape};
        if (*sign && !is_escape) {
            const char *name = sign + 1 + is_braced, *end = name;
            while (char_in_identifier(*end) || (is_braced && *end == '.'))
                end++;
            bool is_name = end > name && (!is_braced || *end == '}');
            piece.name = is_name ? arena_copy(arena, name, (size_t)(end - name)) : "";
            piece.length = is_name ? (size_t)(end - sign) + is_braced : 1;
        }
        LIST_ADD(arena, pieces, piece);
        if (!*sign)
            return pieces;
        next = sign + piece.length;
    }
}
