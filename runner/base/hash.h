/* Hashes that are the same on every machine, and a table keyed by them. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

/* Each function continues from the hash `before`. Start from 0. */
uint64_t hash_bytes(uint64_t before, const void *bytes, size_t size);
uint64_t hash_string(uint64_t before, const char *string); /* NULL counts as "" */

/* hash_number is also the random number generator: it gives element `number` of the stream
 * `before`. This is the SplitMix64 generator of Steele, Lea and Flood, entered at any position. */
static inline uint64_t hash_number(uint64_t before, uint64_t number) {
    uint64_t bits = before + (number + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Maps hashes to positions in a list that the caller keeps. A zeroed one is empty. */
struct hash_index {
    struct hash_slot *slots;
    size_t count, capacity;
};

bool hash_index_find(const struct hash_index *index, uint64_t key, size_t *position);
/* Returns the position of `key`. A new key is added first, with `position`. */
size_t hash_index_add(struct hash_index *index, uint64_t key, size_t position);
/* For an index that serves as a set. Inserting says whether the key was missing. */
bool hash_index_insert(struct hash_index *index, uint64_t key);
bool hash_index_has(const struct hash_index *index, uint64_t key);
void hash_index_release(struct hash_index *index);
