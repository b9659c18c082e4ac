/* Splits a text of the user's, such as a path or a title, at each $name and ${name}. */
#pragma once

#include "base/text.h"

/* Plain text, and the $name or ${name} that follows it. */
struct template_piece {
    const char *text;      /* in which $$ has become $ */
    const char *name;      /* NULL if none follows; "" if the dollar sign has no name after it */
    size_t offset, length; /* of the dollar sign, the name and its braces, in the whole text */
};

typedef LIST(struct template_piece) template_pieces;

/* Gives at least one piece. Only a name in braces may hold a dot. */
template_pieces template_split(struct arena *arena, const char *text);
