/* Compilers read a source's includes themselves. None reads UTF-16, and NVRTC takes no byte-order
 * mark either. Where an include is saved in such a way, the compiler is shown a mirror: a plain
 * copy of each of the program's files, under its own path inside the build's temporary folder. */
#pragma once

#include "backend/api/backend.h"

/* Fills the empty `text` with a source in the form that every compiler takes. */
bool mirror_read(const char *path, struct text *text, struct error *error);
/* Adds a #line directive, so that messages about what follows have that file's name. */
void mirror_start_file(struct text *text, const char *name);

/* Makes the mirror if one is needed, and then gives the build a program whose flags lead to it. */
bool mirror_make(struct build *build, struct error *error);
/* The copy of a file or folder, or `path` itself if it has none. */
NEVER_NULL const char *mirror_path(const struct build *build, const char *path);
