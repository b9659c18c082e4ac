/* The types of buffer elements and scalar arguments. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

enum dtype {
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_HALF,
    TYPE_BFLOAT16,
    TYPE_INT8,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_UINT8,
    TYPE_UINT16,
    TYPE_UINT32,
    TYPE_UINT64,
    TYPE_FP8_E4M3,
    TYPE_FP8_E5M2,
    TYPE_BOOL,
    TYPE_COMPLEX64,
    TYPE_COMPLEX128,
    TYPE_COUNT,
};

/* A complex type has the figures of its parts, except for its size. */
struct dtype_info {
    const char *name;
    size_t size;
    bool is_real, is_signed;
    int digits; /* significant bits of a real type */
    double largest;
    double default_rtol;
    const char *npy; /* NumPy's code, without its byte order */
};

extern const struct dtype_info dtypes[TYPE_COUNT];

/* A complex element is two reals: its real part, and then its imaginary part. An element of any
 * other type is its own only part. */
static inline enum dtype dtype_part(enum dtype type) {
    return type == TYPE_COMPLEX64 ? TYPE_FLOAT : type == TYPE_COMPLEX128 ? TYPE_DOUBLE : type;
}

static inline bool dtype_is_complex(enum dtype type) {
    return dtype_part(type) != type;
}

static inline size_t dtype_part_count(enum dtype type) {
    return dtype_is_complex(type) ? 2 : 1;
}

/* Accepts the names in `dtypes`, and C's: "int", "unsigned long", "uint8_t", "uchar" and so on. */
bool dtype_named(const char *name, enum dtype *type);
/* The accepted name that equals `name` in any letter case, or NULL. */
const char *dtype_spelling(const char *name);
string_list dtype_names(struct arena *arena);

/* These functions take no complex type: they load and store its parts. */

bool element_holds(enum dtype type, int64_t integer);
double element_load(enum dtype type, const void *elements, size_t index);
/* The bits of an integer element, with the sign extended if it has one. */
uint64_t element_load_integer(enum dtype type, const void *elements, size_t index);
/* Stores to a floating-point type, rounding to nearest. fp8_e4m3 has NaN in place of infinity. */
void element_store(enum dtype type, void *elements, size_t index, double real);
/* Stores to any type for which element_holds is true. */
void element_store_integer(enum dtype type, void *elements, size_t index, int64_t integer);
