/* What a shader takes from the host: buffers, push constants and specialization constants. */
#pragma once

#include "backend/api/binary.h"
#include "backend/vulkan/spirv/module.h"

/* Whether the shader has a specialization constant of that name. "constant_7" names the id 7. */
bool interface_has_constant(const struct spirv *spirv, const char *name);

/* Sets the binary's `parameters`: its bindings in order, and then each scalar of its push
 * constants. Sets `load_flags` to the values that the defines give its specialization constants. */
bool interface_read(const struct spirv *spirv, spirv_instruction entry,
                    const struct program *program, struct binary *binary, struct failure *failure);

/* The values in a binary's `load_flags`. */
spirv_constant_list interface_constants(struct arena *arena, const struct binary *binary);
