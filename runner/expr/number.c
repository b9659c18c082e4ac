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
static const char *copy_token(const char *text, char *token, size_t size) {
    size_t length = 0;
    bool hex = strncasecmp(text, "0x", 2) == 0;
    for (; length + 1 < size; text++) {
        bool exponent_sign = (*text == '+' || *text == '-') && !hex && length &&
                             tolower(token[length - 1]) == 'e' && isdigit((unsigned char)text[1]);
        if (!char_in_identifier(*text) && *text != '.' && !exponent_sign)
            break;
        if (*text != '_')
            token[length++] = *text;
    }
    token[length] = '\0';
    return text;
}

bool number_scan(const char **text, struct location at, struct value *value, struct error *error) {
    char token[64] = "", *whole_end, *real_end;
    *text = copy_token(*text, token, sizeof token);
    if (token[0] == '0' && isdigit((unsigned char)token[1])) {
        error_at(error, at, "'%s' has a leading zero, which means octal to some tools", token);
        return error_hint(error, "write it without the zero");
    }
    double real = strtod(token, &real_end);
    errno = 0;
    int64_t integer = strtoll(token, &whole_end, tolower(token[1]) == 'x' ? 16 : 10);
    if (whole_end == real_end ? errno != 0 : !isfinite(real))
        return error_at(error, at, "'%s' overflows 64 bits", token);
    if (whole_end == real_end)
        *value = value_integer(integer);
    else if (real < 0x1p63 && real == floor(real))
        *value = value_integer((int64_t)real);
    else
        *value = (struct value){VALUE_REAL, .real = real};
    if (!*real_end)
        return true;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_equal(real_end, units[i].suffix))
            return operation_apply(EXPR_MULTIPLY, at, *value, value_integer(units[i].factor), value,
                                   error);
    error_at(error, at, "'%s' is not a number", token);
    return error_hint(error, "numbers look like 1000, 1e6, 1_000_000, 0x100, 2^20, 64KiB or 0.5");
}
