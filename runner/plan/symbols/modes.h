/* The built-in names whose values come from a fixed vocabulary. */
#pragma once

#include "base/memory.h"

/* The words of `backend`, `cache`, `timer`, `compile_cache` or `placement`, with any default first.
 * Empty for any other key. */
string_list mode_words(struct arena *arena, const char *key);
