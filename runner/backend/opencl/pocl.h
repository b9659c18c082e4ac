#pragma once

#include "base/memory.h"

/* PoCL cannot start without a cache that it can write, and a home may be read-only. If so, this
 * names another in the environment. */
void pocl_provide_cache(struct arena *arena);
const char *pocl_cache_folder(struct arena *arena); /* NULL if the environment names none */
