#include "init/infer/polynomial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_POWER = 16 };

static const struct polynomial zero = {.is_known = true};

static size_t position_of(const struct polynomial *a, const struct term *like) {
    size_t i = 0;
    while (i < a->count && memcmp(a->terms[i].powers, like->powers, sizeof like->powers) != 0)
        i++;
    return i;
}

static void add_term(struct polynomial *sum, struct term term) {
    size_t i = position_of(sum, &term);
    if (i == MAX_TERMS || !(fabs(term.factor) < 0x1p62))
        sum->is_known = false;
    if (!sum->is_known)
        return;
    term.factor += i < sum->count ? sum->terms[i].factor : 0;
    sum->count += i == sum->count;
    sum->terms[i] = term;
    if (fabs(term.factor) < 1e-9)
        memmove(&sum->terms[i], &sum->terms[i + 1], (--sum->count - i) * sizeof term);
}

static bool has_power(const struct term *term, int sign) {
    for (size_t i = 0; i < MAX_UNKNOWNS; i++)
        if (term->powers[i] * sign > 0)
            return true;
    return false;
}

static bool is_whole(double number) {
    return fabs(number - round(number)) < 1e-6;
}

struct polynomial polynomial_number(double number) {
    return polynomial_plus(zero, number);
}

struct polynomial polynomial_unknown(size_t unknown) {
    struct polynomial result = {unknown < MAX_UNKNOWNS, 1, {{.factor = 1}}};
    if (result.is_known)
        result.terms[0].powers[unknown] = 1;
    return result;
}

struct polynomial polynomial_add(struct polynomial a, struct polynomial b) {
    a.is_known &= b.is_known;
    for (size_t i = 0; i < b.count; i++)
        add_term(&a, b.terms[i]);
    return a;
}

struct polynomial polynomial_plus(struct polynomial a, double number) {
    add_term(&a, (struct term){.factor = number});
    return a;
}

struct polynomial polynomial_subtract(struct polynomial a, struct polynomial b) {
    return polynomial_add(a, polynomial_multiply(b, polynomial_number(-1)));
}

struct polynomial polynomial_multiply(struct polynomial a, struct polynomial b) {
    struct polynomial product = {.is_known = a.is_known && b.is_known};
    for (size_t i = 0; i < a.count * b.count; i++) {
        struct term term = a.terms[i / b.count], other = b.terms[i % b.count];
        term.factor *= other.factor;
        for (size_t k = 0; k < MAX_UNKNOWNS; k++) {
            term.powers[k] = (signed char)(term.powers[k] + other.powers[k]);
            product.is_known &= abs(term.powers[k]) <= MAX_POWER;
        }
        add_term(&product, term);
    }
    return product;
}

struct polynomial polynomial_divide(struct polynomial a, struct polynomial b) {
    if (b.count != 1)
        return (struct polynomial){0};
    b.terms[0].factor = 1 / b.terms[0].factor;
    for (size_t k = 0; k < MAX_UNKNOWNS; k++)
        b.terms[0].powers[k] = (signed char)-b.terms[0].powers[k];
    return polynomial_multiply(a, b);
}

struct polynomial polynomial_floor(struct polynomial a) {
    struct polynomial result = {.is_known = a.is_known};
    double rest = 1e-7;
    for (size_t i = 0; i < a.count; i++) {
        const struct term *term = &a.terms[i];
        if (has_power(term, 1))
            add_term(&result, *term);
        else /* a number divided by an unknown is a little above or below zero */
            rest += has_power(term, -1) ? copysign(1e-4, term->factor) : term->factor;
    }
    return polynomial_plus(result, floor(rest));
}

/* Whether `a` is one term that is no greater than some term of `b`, as n is for n * m + 1. */
static bool is_within(const struct polynomial *a, const struct polynomial *b) {
    for (size_t i = 0; a->is_known && a->count == 1 && i < b->count; i++) {
        bool is_greater = a->terms[0].factor > b->terms[i].factor;
        for (size_t k = 0; k < MAX_UNKNOWNS; k++)
            is_greater |= a->terms[0].powers[k] > b->terms[i].powers[k];
        if (!is_greater)
            return true;
    }
    return false;
}

struct polynomial polynomial_cover(struct polynomial a, struct polynomial b) {
    if (is_within(&a, &b))
        a = b;
    else if (is_within(&b, &a))
        b = a;
    struct polynomial result = {.is_known = a.is_known && b.is_known};
    for (size_t i = 0; i < a.count + b.count; i++) {
        struct term term = i < a.count ? a.terms[i] : b.terms[i - a.count];
        size_t position = position_of(&result, &term);
        term.factor -= position < result.count ? result.terms[position].factor : 0;
        if (term.factor > 0)
            add_term(&result, term);
    }
    return result;
}

struct polynomial polynomial_coefficient(struct polynomial a, size_t unknown) {
    struct polynomial result = {.is_known = a.is_known};
    for (size_t i = 0; i < a.count; i++)
        if (a.terms[i].powers[unknown]-- == 1)
            add_term(&result, a.terms[i]);
    return result;
}

bool polynomial_equal(struct polynomial a, struct polynomial b) {
    struct polynomial difference = polynomial_subtract(a, b);
    return difference.is_known && !difference.count;
}

bool polynomial_is(struct polynomial a, double number) {
    return polynomial_equal(a, polynomial_number(number));
}

bool polynomial_is_number(struct polynomial a) {
    return a.is_known && !polynomial_uses(a, 0, MAX_UNKNOWNS);
}

bool polynomial_is_whole(struct polynomial a) {
    for (size_t i = 0; i < a.count; i++)
        if (has_power(&a.terms[i], -1) || !is_whole(a.terms[i].factor))
            return false;
    return true;
}

bool polynomial_uses(struct polynomial a, size_t first, size_t count) {
    for (size_t i = 0; a.is_known && i < a.count; i++)
        for (size_t k = first; k < first + count && k < MAX_UNKNOWNS; k++)
            if (a.terms[i].powers[k])
                return true;
    return false;
}

double polynomial_value(struct polynomial a, const double *values) {
    double sum = a.is_known ? 0 : NAN;
    for (size_t i = 0; i < a.count; i++) {
        double product = a.terms[i].factor;
        for (size_t k = 0; k < MAX_UNKNOWNS; k++)
            product *= pow(values[k], a.terms[i].powers[k]);
        sum += product;
    }
    return sum;
}

bool polynomial_exceeds(struct polynomial a, struct polynomial b) {
    double values[MAX_UNKNOWNS];
    for (size_t i = 0; i < MAX_UNKNOWNS; i++)
        values[i] = i < UNKNOWN_GRID ? 64 : i < UNKNOWN_OWN ? 0x1p40 : 4096;
    return polynomial_value(polynomial_subtract(a, b), values) > 0;
}

static void print_term(struct text *text, const struct term *term, const char *const *names) {
    double size = fabs(term->factor);
    int divisor = 1;
    while (divisor < 1 << 16 && !(is_whole(size * divisor) && size * divisor > 0.5))
        divisor++;
    const char *separator = "";
    if (round(size * divisor) != 1 || !has_power(term, 1)) {
        text_format(text, "%.0f", size * divisor);
        separator = " * ";
    }
    for (size_t k = 0; k < MAX_UNKNOWNS; k++)
        for (int power = 0; power < term->powers[k]; power++, separator = " * ")
            text_format(text, "%s%s", separator, names[k]);
    if (divisor > 1)
        text_format(text, " / %d", divisor);
    for (size_t k = 0; k < MAX_UNKNOWNS; k++)
        for (int power = 0; power > term->powers[k]; power--)
            text_format(text, " / %s", names[k]);
}

const char *polynomial_string(struct arena *arena, struct polynomial a, const char *const *names) {
    struct text text = {0};
    for (size_t i = 0; i < a.count; i++) {
        bool is_negative = a.terms[i].factor < 0;
        text_add(&text, i ? (is_negative ? " - " : " + ") : is_negative ? "-" : "");
        print_term(&text, &a.terms[i], names);
    }
    text_add(&text, a.count ? "" : "0");
    return text_finish(&text, arena);
}
