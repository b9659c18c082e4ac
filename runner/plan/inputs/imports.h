/* Finds the files that a Python source may import or open, without running it. */
#pragma once

#include "base/text.h"

/* Most of the paths lead nowhere. Absolute imports start from the folder `root`, and relative ones
 * from `folder`, which has the text's file. */
string_list imports_candidates(struct arena *arena, const char *text, const char *root,
                               const char *folder);
/* Whether the text defines or mentions a function of this name. */
bool imports_text_has_name(struct arena *arena, const char *text, const char *name);
