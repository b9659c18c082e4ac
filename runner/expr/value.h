/* A value is what an expression yields and what a table cell holds. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* Case hashes include these numbers, so their order is fixed. An unsigned value is 2^63 or more,
 * and `integer` holds its bits. */
enum value_kind { VALUE_NONE, VALUE_INTEGER, VALUE_REAL, VALUE_WORD, VALUE_UNSIGNED };

/* A zeroed value is none: an empty cell. A word is borrowed. */
struct value {
    enum value_kind kind;
    /* The number was written as 2.0 or 1e-3, or computed from such a one. 2.0 is still the integer
     * 2, except to a compiler. */
    bool is_floating;
    bool is_negative_zero; /* the integer 0, which a real type stores with its sign */
    union {
        int64_t integer;
        double real;
        const char *word;
    };
};

typedef LIST(struct value) value_list;

struct value value_integer(int64_t integer);
/* False unless the integer is from -2^63 to 2^64. The last is only for `2^64 - 1` and the like. */
bool value_from_wide(__int128 wide, struct value *value);
struct value value_word(const char *word); /* none for NULL */
/* An integer if the number is whole but for rounding, so that n / 49 * 49 is n. None for NaN. */
struct value value_number(double number);
/* The number with every bit kept, as if it had been written with a point. It must be finite. */
struct value value_floating(double number);

bool value_is_number(struct value value);
bool value_is_whole(struct value value); /* an integer, signed or unsigned */
__int128 value_wide(struct value value); /* of a whole one */
/* Expressions hold inf, -inf and nan as words. Gives the number for such a word, in any case. */
bool value_names_number(struct value value, double *number);
double value_real(struct value value); /* NaN unless it is a number */
bool value_equal(struct value a, struct value b);
/* Compares for sorting: none, then numbers, then words. */
int value_order(struct value a, struct value b);
uint64_t value_hash(uint64_t before, struct value value);
/* Each value once, without nones: numbers ascending, then words in their first order. */
value_list values_distinct(struct arena *arena, value_list values);

/* The shortest text that reads back as the same value; nothing for none. */
void value_print(struct text *text, struct value value);
NEVER_NULL const char *value_string(struct arena *arena, struct value value);
/* Like value_print, but writes a number as a C constant: 2.0, 18446744073709551615UL. */
void value_print_code(struct text *text, struct value value);
