/* Finds the files of a program by reading them, before any compiler runs. In doubt it lists a file,
 * because one too many costs only a copy and a recompile. */
#pragma once

#include "plan/inputs/files.h"

/* Follows every #include, whatever #if surrounds it, through the folders that the program's flags
 * and the environment name. A define's value may name an include too. */
bool includes_scan(struct arena *arena, const char *folder, const struct program *program,
                   struct source_tree *tree, struct error *error);
