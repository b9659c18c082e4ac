/* Files that the build puts into the binary: plots/, and every embedded/ folder under runner/. */
#pragma once

#include "base/text.h"

struct embedded_file {
    const char *path, *text;
};

extern const struct embedded_file embedded_files[]; /* ends with a NULL path */

/* `path` is such as "plots/line.gp" or "worker/embedded/assist.cl". NULL if there is none. */
const char *embedded_text(const char *path);

/* A table ends with a NULL name. */
struct placeholder {
    const char *name; /* as in the text, such as "@VERSION@" */
    const char *value;
};

/* `path` names an embedded file. The values are not searched for placeholders. */
const char *embedded_template_fill(struct arena *arena, const char *path,
                                   const struct placeholder *placeholders);
