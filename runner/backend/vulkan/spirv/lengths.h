/* Keeps `.length()` true, although a descriptor's range takes in a guard.
 *
 * A driver drops a write beyond the range, so the range must cover the guard for the write to be
 * found. But the range also gives an array its length. */
#pragma once

#include "backend/vulkan/spirv/module.h"

/* The size of the guard in a binding's range: at most `most_bytes`, and a whole number of elements
 * of each of its arrays whose length the shader reads. */
size_t lengths_guard_bytes(const struct spirv *spirv, uint32_t set, uint32_t binding,
                           size_t most_bytes);
/* Copies the module to `code`, with that guard's elements taken off each length that it reads. A
 * module that reads none is copied as it is. Fails if a buffer would have no guard. */
bool lengths_hide_guards(const struct spirv *spirv, size_t most_bytes, struct text *code,
                         struct failure *failure);
