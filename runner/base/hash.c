#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* Buffers are hashed straight from memory, where a longer prefetch is about 50% faster. */
#define XXH_INLINE_ALL
#define XXH_PREFETCH_DIST 2048
#include <xxhash.h>

struct hash_slot {
    uint64_t key;
    size_t position_plus_one; /* 0 in a free slot */
};

uint64_t hash_bytes(uint64_t before, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, before);
}

uint64_t hash_string(uint64_t before, const char *string) {
    return hash_bytes(before, string, string ? strlen(string) : 0);
}

static struct hash_slot *slot_for(const struct hash_index *index, uint64_t key) {
    size_t mask = index->capacity - 1, at = hash_number(0, key) & mask;
    while (index->slots[at].position_plus_one && index->slots[at].key != key)
        at = (at + 1) & mask;
    return &index->slots[at];
}

bool hash_index_has(const struct hash_index *index, uint64_t key) {
    return index->capacity && slot_for(index, key)->position_plus_one;
}

bool hash_index_find(const struct hash_index *index, uint64_t key, size_t *position) {
    size_t found = index->capacity ? slot_for(index, key)->position_plus_one : 0;
    if (found)
        *position = found - 1;
    return found != 0;
}

static void grow(struct hash_index *index) {
    struct hash_index old = *index;
    index->capacity = old.capacity ? old.capacity * 2 : 16;
    index->slots = memory_new(index->capacity, sizeof *index->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].position_plus_one)
            *slot_for(index, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

size_t hash_index_add(struct hash_index *index, uint64_t key, size_t position) {
    if (index->count * 2 >= index->capacity)
        grow(index);
    struct hash_slot *slot = slot_for(index, key);
    if (!slot->position_plus_one) {
        *slot = (struct hash_slot){key, position + 1};
        index->count++;
    }
    return slot->position_plus_one - 1;
}

bool hash_index_insert(struct hash_index *index, uint64_t key) {
    size_t count = index->count;
    return hash_index_add(index, key, count) == count;
}

void hash_index_release(struct hash_index *index) {
    free(index->slots);
    *index = (struct hash_index){0};
}
