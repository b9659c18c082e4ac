/* Files that the build puts into the binary: plots/, and every embedded/ folder under runner/. */
#pragma once

#include "base/text.h"

struct embedded_file {
    const char *path, *text;
};

extern const struct embedded_file embedded_files[]; /* ends with a NULL path */

/* The text of a file such as "plots/line.gp", or NULL if there is none. */
const char *embedded_text(const char *path);

/* A table of these ends with a NULL name. */
struct placeholder {
    const char *name; /* as in the text, such as "@VERSION@" */
    const char *value;
};

/* Returns an embedded file with its placeholders replaced. The values are not searched again. */
const char *embedded_template_fill(struct arena *arena, const char *path,
                                   const struct placeholder *placeholders);
