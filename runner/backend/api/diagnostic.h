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

/* Prints a failed compile's messages, and makes the first error the reason. */
bool diagnostic_fail(const struct build *build, const char *log, struct failure *failure);
