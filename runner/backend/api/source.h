/* What every compiler is given: our definitions, the user's macros, then the user's source.
 *
 * The macros are #define lines, not -D flags, which would reach a compiler's own headers too:
 * -DT=float breaks those of CUDA. */
#pragma once

#include "backend/api/compiler.h"

/* The file names under which errors before and after the user's source are reported. */
#define SOURCE_PROLOGUE "ksweep-defines"
#define SOURCE_EPILOGUE "ksweep-kernel"

/* A source without its byte-order mark, and with lines that end in LF. Empty if it is missing. */
NEVER_NULL const char *source_text(struct arena *arena, const char *path);
/* `headers` are embedded files. The text ends ready for an epilogue. */
void source_compose(const struct build *build, string_list headers, struct text *text);
/* The file and line, as "k.cl:14", that a line of a composed text came from. */
NEVER_NULL const char *source_place(struct arena *arena, const char *composed, unsigned long line);
bool source_write(const char *path, const struct text *text, struct failure *failure);
const char *source_folder(const struct build *build); /* for #include "..." */

bool source_lacks_kernel(const struct build *build, struct failure *failure);

/* Runs a compiler, and returns its messages or fails as diagnostic_fail does. */
const char *source_run(const struct build *build, string_list command, struct failure *failure);
/* Like source_run, for a compiler that lists the files that it reads; see dependencies.h. */
bool source_build(const struct build *build, string_list command, struct binary *binary,
                  struct failure *failure);
/* For `identify`: continues a hash with a file's date and size, which machines share. `path` may be
 * NULL. */
uint64_t source_hash_tool(uint64_t hash, const char *path);
/* Sets the binary's `tool`. `flags` come from the environment. */
void source_name_tool(struct binary *binary, const char *name, const char *version,
                      const char *flags);
bool source_read_code(const char *path, struct binary *binary, struct failure *failure);
