/* Fills in the placeholders of an embedded text, such as the job script or the man page. */
#pragma once

#include "base/shell.h"

/* A table ends with a NULL name. */
struct placeholder {
    const char *name; /* as in the text, such as "@VERSION@" */
    const char *value;
};

/* `path` names an embedded file. The values are not searched for placeholders. */
const char *embedded_template_fill(struct arena *arena, const char *path,
                                   const struct placeholder *placeholders);
