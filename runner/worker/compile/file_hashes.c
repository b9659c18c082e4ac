#include "worker/compile/file_hashes.h"

#include <stdlib.h>

#include "base/file.h"

uint64_t file_hashes_get(struct file_hashes *known, const char *path) {
    size_t position =
        hash_index_add(&known->index, hash_string(file_stamp(path), path), known->hashes.count);
    if (position == known->hashes.count) {
        uint64_t hash;
        struct error unused;
        bool is_read = file_hash(path, &hash, &unused);
        LIST_ADD(NULL, known->hashes, is_read ? hash : 0);
    }
    return known->hashes.items[position];
}

void file_hashes_release(struct file_hashes *known) {
    hash_index_release(&known->index);
    free(known->hashes.items);
}
