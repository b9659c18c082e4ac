/* Reads a compiler's messages. */
#pragma once

#include "backend/api/compiler.h"

/* A message about one line of a file. */
struct diagnostic {
    const char *file;
    unsigned long line;
    const char *text; /* what follows the place */
};

/* Takes the forms of GCC and Clang, of NVIDIA's compilers, and of PoCL. */
bool diagnostic_parse(struct arena *arena, const char *message, struct diagnostic *diagnostic);

/* Makes the first error in a failed compile's messages the reason. Returns false. */
bool diagnostic_read(const struct build *build, const char *log, struct failure *failure);
/* Like diagnostic_read, and also prints the messages. */
bool diagnostic_fail(const struct build *build, const char *log, struct failure *failure);
