#include "expr/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "expr/operations.h"

static const struct {
    const char *suffix;
    int64_t factor;
} units[] = {
    {"KiB", 1L << 10}, {"MiB", 1L << 20}, {"GiB", 1L << 30},  {"TiB", 1L << 40},
    {"kB", 1000},      {"MB", 1000000},   {"GB", 1000000000}, {"TB", 1000000000000},
};

/* Copies the number and its suffix without underscores. */
static const char *copy_token(const char *text, struct text *token) {
    bool hex = strncasecmp(text, "0x", 2) == 0;
    for (const char *start = text;; text++) {
        bool exponent_sign = (*text == '+' || *text == '-') && !hex && text > start &&
                             tolower(text[-1]) == 'e' && isdigit((unsigned char)text[1]);
        if (!char_in_identifier(*text) && *text != '.' && !exponent_sign)
            return text;
        if (*text != '_')
            text_add_char(token, *text);
    }
}

/* A long double holds every 64-bit integer, so that none is rounded for having a point in it. */
static bool read_digits(const char *token, char **end, struct location at, struct value *value,
                        struct error *error) {
    char *whole_end;
    errno = 0;
    double real = strtod(token, end);
    if (real == 0 && errno == ERANGE)
        return error_at(error, at, "'%s' is too small to tell from 0", token);
    errno = 0;
    uint64_t integer = strtoull(token, &whole_end, tolower(token[1]) == 'x' ? 16 : 10);
    if (whole_end == *end ? errno != 0 : !isfinite(real))
        return error_at(error, at, "'%s' overflows 64 bits", token);
    long double nearest = nearbyintl(strtold(token, NULL));
    if (whole_end == *end)
        value_from_wide(integer, value);
    else if (nearest < 0x1p63L && real == floor(real))
        *value = value_integer((int64_t)nearest);
    else
        *value = (struct value){VALUE_REAL, .real = real};
    value->is_floating = value->kind == VALUE_REAL || memchr(token, '.', (size_t)(*end - token));
    return true;
}

static const char *advice_for(const char *suffix) {
    if (*suffix == '.' && suffix[-1] == '.')
        return "a range is {from: 1, to: 8}";
    if (*suffix == 'x' && isdigit((unsigned char)suffix[1]))
        return "a shape is {x: 16, y: 8}, and a product is 16 * 8";
    return "numbers look like 1000, 1e6, 1_000_000, 0x100, 2^20, 64KiB or 0.5";
}

static bool read_token(const char *token, struct location at, struct value *value,
                       struct error *error) {
    if (token[0] == '0' && isdigit((unsigned char)token[1])) {
        error_at(error, at, "'%s' has a leading zero, which means octal to some tools", token);
        return error_hint(error, "write it without the zero");
    }
    char *suffix;
    if (!read_digits(token, &suffix, at, value, error))
        return false;
    if (!*suffix)
        return true;
    value->is_floating = false; /* 1.5MiB is a count of bytes */
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_equal(suffix, units[i].suffix))
            return operation_apply(EXPR_MULTIPLY, at, *value, value_integer(units[i].factor), value,
                                   error);
    error_at(error, at, "'%s' is not a number", token);
    return error_hint(error, "%s", advice_for(suffix));
}

bool number_scan(const char **text, struct location at, struct value *value, struct error *error) {
    struct text token = {0};
    *text = copy_token(*text, &token);
    bool ok = read_token(text_string(&token), at, value, error);
    text_release(&token);
    return ok;
}
