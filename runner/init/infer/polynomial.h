/* Sizes as sums of products of unknowns, such as rows * columns + 2 or n / block_x. */
#pragma once

#include "base/text.h"

/* The kernel's own unknowns are numbered from UNKNOWN_OWN on. */
enum { UNKNOWN_BLOCK = 0, UNKNOWN_GRID = 3, UNKNOWN_OWN = 6, MAX_UNKNOWNS = 48, MAX_TERMS = 12 };

struct term {
    double factor;
    signed char powers[MAX_UNKNOWNS];
};

/* A zeroed one is not known, nor is whatever is made from it, or would need too many terms. */
struct polynomial {
    bool is_known;
    size_t count;
    struct term terms[MAX_TERMS];
};

struct polynomial polynomial_number(double number);
struct polynomial polynomial_unknown(size_t unknown);

struct polynomial polynomial_add(struct polynomial a, struct polynomial b);
struct polynomial polynomial_plus(struct polynomial a, double number);
struct polynomial polynomial_subtract(struct polynomial a, struct polynomial b);
struct polynomial polynomial_multiply(struct polynomial a, struct polynomial b);
/* Exact. Not known unless `b` is one term. */
struct polynomial polynomial_divide(struct polynomial a, struct polynomial b);
/* Rounded down, if every division of an unknown comes out even: (n + 15) / 16 is n / 16. */
struct polynomial polynomial_floor(struct polynomial a);
/* No smaller than either, term by term, and without negative terms. */
struct polynomial polynomial_cover(struct polynomial a, struct polynomial b);
/* What multiplies the unknown. */
struct polynomial polynomial_coefficient(struct polynomial a, size_t unknown);

bool polynomial_equal(struct polynomial a, struct polynomial b); /* and both are known */
/* As is likely: with small blocks, larger sizes, and an ample grid. */
bool polynomial_exceeds(struct polynomial a, struct polynomial b);
bool polynomial_is(struct polynomial a, double number);
bool polynomial_is_number(struct polynomial a);
bool polynomial_is_whole(struct polynomial a); /* whatever whole numbers the unknowns are */
/* Whether it has any of `count` unknowns from `first` on. */
bool polynomial_uses(struct polynomial a, size_t first, size_t count);

/* `values` and `names` are by unknown. */
double polynomial_value(struct polynomial a, const double *values);
NEVER_NULL const char *polynomial_string(struct arena *arena, struct polynomial a,
                                         const char *const *names);
