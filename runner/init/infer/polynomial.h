/* Sizes as sums of products of unknowns, such as rows * columns + 2 or n / block_x. */
#pragma once

#include "base/text.h"

/* The kernel's own unknowns are numbered from UNKNOWN_OWN on. */
enum { UNKNOWN_BLOCK = 0, UNKNOWN_GRID = 3, UNKNOWN_OWN = 6, MAX_UNKNOWNS = 48, MAX_TERMS = 12 };

struct term {
    double factor;
    signed char powers[MAX_UNKNOWNS];
};

/* A zeroed polynomial is not known. Nor is a result that uses one, or that has too many terms. */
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
/* Divides without rounding. The result is not known unless `b` is one term. */
struct polynomial polynomial_divide(struct polynomial a, struct polynomial b);
/* Rounds down, assuming that each division of an unknown is exact: (n + 15) / 16 gives n / 16. */
struct polynomial polynomial_floor(struct polynomial a);
/* An upper bound of both: the larger of each term, without negative terms. */
struct polynomial polynomial_cover(struct polynomial a, struct polynomial b);
/* The coefficient of the unknown's first power. */
struct polynomial polynomial_coefficient(struct polynomial a, size_t unknown);

bool polynomial_equal(struct polynomial a, struct polynomial b); /* and both are known */
/* Whether a > b for typical values: small blocks, larger sizes, and a very large grid. */
bool polynomial_exceeds(struct polynomial a, struct polynomial b);
bool polynomial_is(struct polynomial a, double number);
bool polynomial_is_number(struct polynomial a);
bool polynomial_is_whole(struct polynomial a); /* for all whole values of the unknowns */
/* Whether `a` uses any of the `count` unknowns that start at `first`. */
bool polynomial_uses(struct polynomial a, size_t first, size_t count);

/* `values` and `names` have an entry for each unknown. */
double polynomial_value(struct polynomial a, const double *values);
NEVER_NULL const char *polynomial_string(struct arena *arena, struct polynomial a,
                                         const char *const *names);
