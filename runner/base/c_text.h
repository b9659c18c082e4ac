/* Steps through C, C++, CUDA or OpenCL source text, without preprocessing it. */
#pragma once

#include "base/text.h"

/* Skips one comment, string, character constant, identifier or number, or else one character.
 * `text` must not be at its end. */
NEVER_NULL const char *c_text_skip(const char *text);
/* Skips blanks and comments, but stops at the end of the line. */
NEVER_NULL const char *c_text_skip_blanks(const char *text);
/* The contents of the C++ raw strings in `text`, each on the lines that it had. If there are none,
 * returns `text`. */
NEVER_NULL const char *c_text_unwrap(struct arena *arena, const char *text);
/* Whether the identifier that starts at `text` is `word`. */
bool c_text_is(const char *text, const char *word);
