/* The hashes of files that a compiler process has seen. Most programs include the same headers, so
 * a file is read again only when it has changed. */
#pragma once

#include "base/hash.h"

/* A zeroed one is empty. */
struct file_hashes {
    struct hash_index index; /* by the files' stamps */
    LIST(uint64_t) hashes;
};

/* 0 for a file that cannot be read. */
uint64_t file_hashes_get(struct file_hashes *known, const char *path);
void file_hashes_release(struct file_hashes *known);
