/* The compile cache: a folder of binaries and references' outputs, named by their keys, and shared
 * between runs and users. It is only ever a shortcut, so nothing here fails: a damaged or missing
 * entry is a miss. */
#pragma once

#include "backend/api/binary.h"

bool cache_fetch(uint64_t key, struct binary *binary);
void cache_store(uint64_t key, const struct binary *binary);
/* These copy a file from and to the cache, with `size` bytes of `details`. */
bool cache_fetch_file(uint64_t key, const char *path, void *details, size_t size);
bool cache_store_file(uint64_t key, const char *path, void *details, size_t size);
/* Removes the entries that were used longest ago, until the rest are within the size cap. */
void cache_trim(void);
