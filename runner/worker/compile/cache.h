/* The compile cache: a folder of binaries named by their keys, shared between runs and users.
 * It is only ever a shortcut, so nothing here fails: a damaged or missing entry is a miss. */
#pragma once

#include "backend/api/binary.h"

bool cache_fetch(uint64_t key, struct binary *binary);
void cache_store(uint64_t key, const struct binary *binary);
/* Removes the entries that were used longest ago, until the rest are within the size cap. */
void cache_trim(void);
