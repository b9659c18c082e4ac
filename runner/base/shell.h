/* Text for commands that a shell is to run. */
#pragma once

#include "base/text.h"

/* As one word of a shell's, whatever it holds. */
const char *shell_word(struct arena *arena, const char *text);
const char *shell_words(struct arena *arena, string_list texts);
