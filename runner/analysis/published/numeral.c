#include "analysis/published/numeral.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static const char DIGITS[] = "0123456789";

/* The length of the separator of thousands that the text starts with, or 0. */
static size_t separator_length(const char *text, char mark) {
    static const char *const separators[] = {
        ".", ",", " ", "'", "\u2019", "\u202f", "\u2009",
    };
    for (size_t i = 0; i < COUNT_OF(separators); i++)
        if (*text != mark && string_starts(text, separators[i]))
            return strlen(separators[i]);
    return 0;
}

bool numeral_read(const char *text, char mark, double *number) {
    struct text plain = {0};
    if (*text == '+' || *text == '-')
        text_add_char(&plain, *text++);
    size_t digits = strspn(text, DIGITS), gap;
    bool may_group = digits >= 1 && digits <= 3 && *text != '0';
    text_add_bytes(&plain, text, digits);
    text += digits;
    while (may_group && (gap = separator_length(text, mark)) && strspn(text + gap, DIGITS) == 3) {
        text_add_bytes(&plain, text + gap, 3);
        text += gap + 3;
    }
    if (*text == mark) {
        text_add_char(&plain, '.');
        text++;
    }
    bool is_plain = !text[strspn(text, "0123456789eE+-")];
    text_add(&plain, text);
    char *end;
    *number = strtod(text_string(&plain), &end);
    bool ok = is_plain && plain.length && !*end && isfinite(*number);
    text_release(&plain);
    return ok;
}

char numeral_mark(const char *text) {
    double number;
    bool with_point = numeral_read(text, '.', &number);
    bool with_comma = numeral_read(text, ',', &number);
    return (char)(with_point == with_comma ? 0 : with_point ? '.' : ',');
}

bool numeral_is_ambiguous(const char *text) {
    double with_point, with_comma;
    return numeral_read(text, '.', &with_point) && numeral_read(text, ',', &with_comma) &&
           with_point != with_comma;
}

bool numeral_is_digits(const char *text) {
    return *text && !text[strspn(text, DIGITS)];
}
