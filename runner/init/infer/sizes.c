/* Chooses the sizes. All get the same power of two, except those whose names suggest a small value.
 */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "init/infer/inference.h"

enum { MAX_ELEMENTS = 1 << 22, MAX_STEPS = 1 << 25, MAX_SIZE = 1 << 20, MAX_THREADS = 256 };

/* A word that starts with ^ must start the name. */
static const struct {
    const char *words;
    double value;
} small_names[] = {
    {"offset ^start ^begin ^pad ^first", 0},
    {"^inc ^dilation ^seed ^flag ^mode", 1},
    {"radius ^halo", 2},
    {"channel ^ksize ^kernel ^filter ^mask ^window", 3},
    {"iter steps ^rep rounds ^batch", 16},
    {"bins buckets", 256},
};

static double value_by_name(struct arena *arena, const char *name) {
    char *lower = arena_format(arena, "^%s", name);
    for (char *letter = lower; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (size_t i = 0; i < COUNT_OF(small_names); i++) {
        string_list words = string_split(arena, small_names[i].words, " ");
        EACH(word, words)
            if (strstr(lower, *word))
                return small_names[i].value;
    }
    return NAN;
}

struct polynomial infer_count(const struct array *array) {
    struct polynomial declared = polynomial_number((double)array->declaration.type.lanes);
    for (size_t i = 0; i < array->declaration.dimension_count; i++)
        declared = polynomial_multiply(declared, array->dimensions[i]);
    if (declared.is_known && !array->declaration.type.pointers)
        return declared;
    if (!array->use.is_used)
        return polynomial_number(1);
    struct polynomial extent = array->use.extent;
    extent.is_known &= (!array->use.is_unbounded || array->use.is_assumed) && extent.count;
    return extent;
}

static struct polynomial product_of(const struct polynomial *sizes) {
    return polynomial_multiply(sizes[0], polynomial_multiply(sizes[1], sizes[2]));
}

static bool shapes_the_work(const struct trace *trace, size_t unknown) {
    bool is_size = polynomial_uses(product_of(trace->grid), unknown, 1) ||
                   polynomial_uses(product_of(trace->block), unknown, 1);
    EACH(array, trace->arrays)
        is_size |= polynomial_uses(infer_count(*array), unknown, 1) ||
                   polynomial_uses((*array)->use.extent, unknown, 1);
    EACH(trips, trace->trips)
        is_size |= polynomial_uses(*trips, unknown, 1);
    return is_size;
}

/* Whether the free sizes make the kernel reach past the end of an array of a fixed size. */
static bool is_overrun(const struct array *array, const double *values, const bool *is_free) {
    double without[MAX_UNKNOWNS];
    for (size_t i = 0; i < MAX_UNKNOWNS; i++)
        without[i] = is_free[i] ? 0 : values[i];
    return polynomial_value(array->use.extent, values) -
               polynomial_value(array->use.extent, without) >
           polynomial_value(infer_count(array), values);
}

static bool is_modest(const struct trace *trace, const double *values, const bool *is_free) {
    double block = polynomial_value(product_of(trace->block), values);
    double threads = block * polynomial_value(product_of(trace->grid), values);
    bool fits = threads <= MAX_ELEMENTS;
    for (size_t i = 0; i < MAX_UNKNOWNS; i++)
        fits &=
            block <= MAX_THREADS || !is_free[i] || !polynomial_uses(product_of(trace->block), i, 1);
    EACH(array, trace->arrays) {
        double limit = (*array)->kind == ARRAY_BUFFER ? MAX_ELEMENTS : 4096;
        fits &= !(polynomial_value(infer_count(*array), values) > limit) &&
                !is_overrun(*array, values, is_free);
    }
    EACH(trips, trace->trips)
        fits &= !(threads * polynomial_value(*trips, values) > MAX_STEPS);
    return fits;
}

/* If a kernel has only one integer parameter, takes that as the size of each array whose size is
 * not known. Returns whether some array's size is still not known. */
static bool assume_counts(const struct trace *trace) {
    size_t scalars = 0, scalar = 0;
    bool lacks_count = false;
    for (size_t i = 0; i < trace->unknowns.count; i++)
        if (trace->unknowns.items[i].kind == UNKNOWN_IS_SCALAR && !scalars++)
            scalar = UNKNOWN_OWN + i;
    EACH(each, trace->arrays) {
        struct array *array = *each;
        if (array->kind != ARRAY_BUFFER || infer_count(array).is_known)
            continue;
        array->use.is_assumed = scalars == 1 && !array->use.is_gathered;
        lacks_count |= !array->use.is_assumed;
        if (array->use.is_assumed)
            array->use.extent = polynomial_cover(
                array->use.extent,
                polynomial_multiply(polynomial_unknown(scalar),
                                    polynomial_number((double)array->declaration.type.lanes)));
    }
    return lacks_count;
}

void infer_sizes(struct inference *inference) {
    const struct trace *trace = &inference->trace;
    bool lacks_count = assume_counts(trace);
    bool is_free[MAX_UNKNOWNS] = {0}, is_open[MAX_UNKNOWNS] = {0};
    for (size_t i = 0; i < MAX_UNKNOWNS; i++)
        inference->values[i] = i < UNKNOWN_OWN && inference->dimensions == 1 ? 64 : 8;
    for (size_t i = UNKNOWN_OWN; i < MAX_UNKNOWNS && i < UNKNOWN_OWN + trace->unknowns.count; i++) {
        const struct unknown *unknown = &trace->unknowns.items[i - UNKNOWN_OWN];
        double named = value_by_name(trace->arena, unknown->name);
        inference->is_size[i] = shapes_the_work(trace, i);
        if (unknown->kind == UNKNOWN_IS_SCALAR || unknown->kind == UNKNOWN_IS_NEW) {
            inference->values[i] = isnan(named) ? 1 : named;
            is_free[i] = isnan(named) && inference->is_size[i];
            is_open[i] = (isnan(named) && !inference->is_size[i] && lacks_count) ||
                         strcasestr(unknown->name, "pitch"); /* in bytes or in elements? */
        } else {
            inference->values[i] = unknown->value ? fmax(1, strtod(unknown->value, NULL)) : 16;
        }
    }
    for (int size = MAX_SIZE; size >= 16; size /= 2) {
        for (size_t i = 0; i < MAX_UNKNOWNS; i++)
            inference->values[i] = is_free[i] ? size : inference->values[i];
        if (is_modest(trace, inference->values, is_free))
            break;
    }
    for (size_t i = 0; i < MAX_UNKNOWNS; i++)
        inference->values[i] = is_open[i] ? NAN : inference->values[i];
}
