/* The CPU backend: a C or C++ function in a shared library, called in the worker itself. */
#pragma once

#include "backend/api/host_call.h"

struct compiler *cpu_compiler_new(void);
void cpu_compiler_free(struct compiler *compiler);
bool cpu_mentions_openmp(const struct program *program);
/* The real path of a library that the program's compiler would link; or NULL. */
const char *cpu_find_library(const struct program *program, const char *name, struct arena *arena);
bool cpu_identify(struct compiler *compiler, const struct build *build, uint64_t *identity,
                  struct failure *failure);
bool cpu_compile(struct compiler *compiler, const struct build *build, struct binary *binary,
                 struct failure *failure);
