/* Keeps `.length()` true, although a descriptor's range takes in a guard.
 *
 * A driver drops a write beyond the range, so the range must cover the guard for the write to be
 * found. But the range also gives an array its length. */
#pragma once

#include "backend/vulkan/spirv/module.h"

/* Copies the module to `code`, with the guard's elements taken off each length that it reads. A
 * module that reads none is copied as it is. Returns the size that the guard must have in a range:
 * at most `most_bytes`, and a whole number of elements of each such array. */
size_t lengths_hide_guard(const struct spirv *spirv, size_t most_bytes, struct text *code);
