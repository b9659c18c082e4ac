/* Converts an expression's value to one element: a scalar argument, or part of a buffer. */
#pragma once

#include "base/dtype.h"
#include "expr/value.h"

/* Whether the type holds the value, or a finite number that it rounds to. If so, the value becomes
 * a real for a real type, which -0.0, inf and nan need, and whole for the others. */
bool value_to_element(enum dtype type, struct value *value);
/* The bytes of an element with that value, which the type must hold. For a complex type, they are
 * those of one part. */
uint64_t element_bits(enum dtype type, struct value value);
