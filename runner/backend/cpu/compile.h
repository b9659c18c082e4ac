/* Compiles a C or C++ source to a shared library, with a function added that calls the kernel with
 * arguments from an array. */
#pragma once

#include "backend/api/compiler.h"

bool cpu_mentions_openmp(const struct program *program);
/* The real path of a library that the program's compiler would link; or NULL. */
const char *cpu_find_library(const struct program *program, const char *name, struct arena *arena);
