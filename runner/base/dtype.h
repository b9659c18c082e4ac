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
    TYPE_COUNT,
};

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

/* Accepts the names in `dtypes`, and C's: "int", "unsigned long", "uint8_t", "uchar" and so on. */
bool dtype_named(const char *name, enum dtype *type);
/* The accepted name that equals `name` in any letter case, or NULL. */
const char *dtype_spelling(const char *name);
string_list dtype_names(struct arena *arena);

bool element_holds(enum dtype type, int64_t integer);
double element_load(enum dtype type, const void *elements, size_t index);
/* The bits of an integer element, with the sign extended if it has one. */
uint64_t element_load_integer(enum dtype type, const void *elements, size_t index);
/* Stores to a floating-point type, rounding to nearest. */
void element_store(enum dtype type, void *elements, size_t index, double real);
/* Stores to any type for which element_holds is true. */
void element_store_integer(enum dtype type, void *elements, size_t index, int64_t integer);
