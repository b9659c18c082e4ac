/* A shader's work group: its size, and its shared memory. */
#pragma once

#include "backend/vulkan/spirv/module.h"

/* Makes `block` the shader's size, by adding to `constants`. Fails if the shader fixes another
 * size. A block of zeros is set to the shader's own. */
bool workgroup_set_size(const struct spirv *spirv, spirv_instruction entry, struct arena *arena,
                        size_t *block, spirv_constant_list *constants, struct failure *failure);

/* The size of the shared variables that the entry point uses, without a driver's padding. */
bool workgroup_shared_bytes(const struct spirv *spirv, spirv_instruction entry,
                            spirv_constant_list constants, double *bytes, struct failure *failure);
