/* The files that a compile read, as the compiler lists them. */
#pragma once

#include "backend/api/compiler.h"

/* Comma-separated flags that make GCC or Clang list those files in its messages. */
#define DEPENDENCY_TARGET "ksweep-program"
#define DEPENDENCY_FLAGS "-MD,-MF,-,-MT," DEPENDENCY_TARGET

/* Whether the linker may read more than the language's own libraries. It must then trace them. */
bool dependencies_include_libraries(const struct program *program);

/* Adds the files that the messages name to the binary's dependencies, without their hashes. */
void dependencies_read(const struct build *build, const char *log, struct binary *binary);
/* The messages without the lists of headers. */
const char *dependencies_remove(struct arena *arena, const char *log);

/* For NVRTC and OpenCL drivers, which list no files. The program's `files` has their includes,
 * unless a macro names one. In that case, this asks the host's preprocessor about `text`. */
void dependencies_ask_host(const struct build *build, const struct text *text,
                           const char *predefined, struct binary *binary);
