/* What an expression yields and a table cell holds. */
#pragma once

#include <stdint.h>

#include "base/text.h"

enum value_kind { VALUE_NONE, VALUE_INTEGER, VALUE_REAL, VALUE_WORD };

/* A zeroed value is none: an empty cell. A word is borrowed. */
struct value {
    enum value_kind kind;
    union {
        int64_t integer;
        double real;
        const char *word;
    };
};

typedef LIST(struct value) value_list;

struct value value_integer(int64_t integer);
struct value value_word(const char *word); /* none for NULL */
/* An integer if the number is whole but for rounding, so that n / 49 * 49 is n. None for NaN. */
struct value value_number(double number);

bool value_is_number(struct value value);
double value_real(struct value value); /* NaN unless it is a number */
bool value_equal(struct value a, struct value b);
/* For sorting: none, then numbers, then words. */
int value_order(struct value a, struct value b);
uint64_t value_hash(uint64_t before, struct value value);

/* The shortest text that reads back as the same value; nothing for none. */
void value_print(struct text *text, struct value value);
NEVER_NULL const char *value_string(struct arena *arena, struct value value);
