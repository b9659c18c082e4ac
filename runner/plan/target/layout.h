/* Works out a buffer's type and shape in one case, from its keys or else from its .npy file. */
#pragma once

#include "plan/target/target.h"

static inline bool buffer_spec_has_size(const struct buffer_spec *spec) {
    return spec->count || spec->shape.count;
}

bool layout_type(const struct target *target, const struct buffer_spec *spec,
                 struct bindings *bindings, enum dtype *type, struct error *error);
/* Sets the buffer's `count`, `rank` and `shape`. */
bool layout_shape(const struct target *target, const struct buffer_spec *spec,
                  struct bindings *bindings, struct buffer *buffer, struct error *error);
/* Fails for a vector type such as float4, and says what to write in its place. */
bool layout_refuse_vector(const char *type_name, struct location at, struct error *error);
