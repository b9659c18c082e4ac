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

bool value_from_wide(__int128 wide, struct value *value) {
    *value = (struct value){wide > INT64_MAX ? VALUE_UNSIGNED : VALUE_INTEGER,
                            .integer = (int64_t)(uint64_t)wide};
    return wide >= INT64_MIN && wide <= (__int128)1 << 64;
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

struct value value_floating(double number) {
    struct value value = {VALUE_REAL, .real = number};
    if (fabs(number) <= 0x1p53 && number == floor(number))
        value = value_integer((int64_t)number);
    value.is_floating = true;
    value.is_negative_zero = number == 0 && signbit(number);
    return value;
}

bool value_is_number(struct value value) {
    return value_is_whole(value) || value.kind == VALUE_REAL;
}

bool value_is_whole(struct value value) {
    return value.kind == VALUE_INTEGER || value.kind == VALUE_UNSIGNED;
}

__int128 value_wide(struct value value) {
    return value.integer + ((__int128)(value.kind == VALUE_UNSIGNED) << 64);
}

bool value_names_number(struct value value, double *number) {
    static const char *const words[] = {"inf", "-inf", "nan"};
    static const double numbers[] = {INFINITY, -INFINITY, NAN};
    for (size_t i = 0; value.kind == VALUE_WORD && i < COUNT_OF(words); i++)
        if (strcasecmp(value.word, words[i]) == 0) {
            *number = numbers[i];
            return true;
        }
    return false;
}

double value_real(struct value value) {
    if (value.kind == VALUE_INTEGER)
        return value.is_negative_zero ? -0.0 : (double)value.integer;
    if (value.kind == VALUE_UNSIGNED)
        return (double)value_wide(value);
    return value.kind == VALUE_REAL ? value.real : NAN;
}

static int sort_rank(struct value value) {
    return value_is_number(value) ? VALUE_INTEGER : (int)value.kind;
}

int value_order(struct value a, struct value b) {
    if (value_is_whole(a) && value_is_whole(b))
        return (value_wide(a) > value_wide(b)) - (value_wide(a) < value_wide(b));
    if (value_is_number(a) && value_is_number(b))
        return (value_real(a) > value_real(b)) - (value_real(a) < value_real(b));
    if (a.kind == VALUE_WORD && b.kind == VALUE_WORD)
        return strcmp(a.word, b.word);
    return sort_rank(a) - sort_rank(b);
}

bool value_equal(struct value a, struct value b) {
    return value_order(a, b) == 0;
}

uint64_t value_hash(uint64_t before, struct value value) {
    if (value.is_negative_zero)
        value = (struct value){VALUE_REAL, .real = -0.0};
    before = hash_number(before, value.kind);
    if (value.kind == VALUE_WORD)
        return hash_string(before, value.word);
    return value.kind == VALUE_NONE ? before : hash_number(before, (uint64_t)value.integer);
}

void value_print(struct text *text, struct value value) {
    if (value.is_negative_zero) {
        text_add(text, "-0.0");
    } else if (value.kind == VALUE_INTEGER) {
        text_format(text, "%" PRId64, value.integer);
    } else if (value.kind == VALUE_UNSIGNED) {
        text_format(text, "%" PRIu64, (uint64_t)value.integer);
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

void value_print_code(struct text *text, struct value value) {
    size_t start = text->length;
    if (value.kind == VALUE_REAL && !isfinite(value.real)) { /* INFINITY would need a header */
        text_format(text, "(%.1ff/0.0f)", isnan(value.real) ? 0 : copysign(1, value.real));
        return;
    }
    if (value.kind == VALUE_INTEGER && value.integer == INT64_MIN && !value.is_floating) {
        text_format(text, "(%" PRId64 "-1)", INT64_MIN + 1); /* C has no negative literals */
        return;
    }
    value_print(text, value);
    if (!value_is_number(value) || strpbrk(text->bytes + start, ".e"))
        return;
    if (value.is_floating || value.kind == VALUE_REAL)
        text_add(text, ".0");
    else if (value.kind == VALUE_UNSIGNED)
        text_add(text, "UL");
}

const char *value_string(struct arena *arena, struct value value) {
    struct text text = {0};
    value_print(&text, value);
    return text_finish(&text, arena);
}

static int ascending(const void *a, const void *b) {
    return value_order(*(const struct value *)a, *(const struct value *)b);
}

value_list values_distinct(struct arena *arena, value_list values) {
    value_list numbers = {0}, words = {0};
    struct hash_index seen = {0};
    EACH(value, values) {
        value_list *list = value_is_number(*value) ? &numbers : &words;
        if (value->kind != VALUE_NONE && hash_index_insert(&seen, value_hash(1, *value)))
            LIST_ADD(arena, *list, *value);
    }
    hash_index_release(&seen);
    LIST_SORT(numbers, ascending);
    LIST_ADD_ALL(arena, numbers, words);
    return numbers;
}
