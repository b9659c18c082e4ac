/* Steps through the text of C and its kin, without preprocessing it. */
#pragma once

#include "base/text.h"

/* Past the comment, string, character constant, identifier or number that starts at `text`, or else
 * past one character. `text` must not be at its end. */
NEVER_NULL const char *c_text_skip(const char *text);
/* Past blanks and comments, but not past the end of the line. */
NEVER_NULL const char *c_text_skip_blanks(const char *text);
/* Whether the identifier that starts at `text` is `word`. */
bool c_text_is(const char *text, const char *word);
