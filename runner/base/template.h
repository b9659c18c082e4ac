/* Embedded texts with blanks to fill: the job script, the man page and the shell completion. */
#pragma once

#include "base/shell.h"

/* A table ends with a NULL name. */
struct placeholder {
    const char *name; /* as in the text, such as "@VERSION@" */
    const char *value;
};

/* `name` is a file in cli/embedded/. Values are not searched for blanks. */
const char *embedded_template_fill(struct arena *arena, const char *name,
                                   const struct placeholder *blanks);
