#include "expr/value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

struct value value_integer(int64_t integer) {
    return (struct value){VALUE_INTEGER, .integer = integer};
}

struct value value_word(const char *word) {
    return (struct value){word ? VALUE_WORD : VALUE_NONE, .word = word};
}

struct value value_number(double number) {
    if (isnan(number))
        return (struct value){0};
    double whole = nearbyint(number), slack = fmin(2 * DBL_EPSILON * fabs(whole), 1e-3);
    if (fabs(whole) <= 0x1p53 && fabs(number - whole) <= slack)
        return value_integer((int64_t)whole);
    return (struct value){VALUE_REAL, .real = number};
}

bool value_is_number(struct value value) {
    return value.kind == VALUE_INTEGER || value.kind == VALUE_REAL;
}

double value_real(struct value value) {
    if (value.kind == VALUE_INTEGER)
        return (double)value.integer;
    return value.kind == VALUE_REAL ? value.real : NAN;
}

int value_order(struct value a, struct value b) {
    if (a.kind == VALUE_INTEGER && b.kind == VALUE_INTEGER)
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (value_is_number(a) && value_is_number(b))
        return (value_real(a) > value_real(b)) - (value_real(a) < value_real(b));
    if (a.kind == VALUE_WORD && b.kind == VALUE_WORD)
        return strcmp(a.word, b.word);
    return (int)a.kind - (int)b.kind;
}

bool value_equal(struct value a, struct value b) {
    return value_order(a, b) == 0;
}

uint64_t value_hash(uint64_t before, struct value value) {
    before = hash_number(before, value.kind);
    if (value.kind == VALUE_WORD)
        return hash_string(before, value.word);
    return value.kind == VALUE_NONE ? before : hash_number(before, (uint64_t)value.integer);
}

void value_print(struct text *text, struct value value) {
    if (value.kind == VALUE_INTEGER) {
        text_format(text, "%" PRId64, value.integer);
    } else if (value.kind == VALUE_WORD) {
        text_add(text, value.word);
    } else if (value.kind == VALUE_REAL) {
        char digits[32];
        int precision = DBL_DIG;
        do
            snprintf(digits, sizeof digits, "%.*g", precision, value.real);
        while (strtod(digits, NULL) != value.real && precision++ < DBL_DECIMAL_DIG);
        text_add(text, digits);
    }
}

const char *value_string(struct arena *arena, struct value value) {
    struct text text = {0};
    value_print(&text, value);
    return text_finish(&text, arena);
}
