/* Arithmetic on spans, which takes factors and divisors to be positive. */
#include <math.h>

#include "init/infer/walk.h"

static struct polynomial lesser(struct polynomial a, struct polynomial b) {
    return !b.is_known || polynomial_exceeds(b, a) ? a : b;
}

static struct polynomial greater(struct polynomial a, struct polynomial b) {
    return !b.is_known || polynomial_exceeds(a, b) ? a : b;
}

struct span span_between(struct polynomial low, struct polynomial high) {
    return (struct span){.low = low, .high = high};
}

struct span span_exactly(struct polynomial value) {
    return span_between(value, value);
}

struct span span_below(struct polynomial limit) {
    return span_between(polynomial_number(0), polynomial_plus(limit, -1));
}

bool span_is_exact(const struct span *span) {
    return polynomial_equal(span->low, span->high);
}

struct span span_either(struct span a, struct span b) {
    if (a.array != b.array) {
        if (a.array && b.array)
            a.array->use.is_unbounded = b.array->use.is_unbounded = true;
        return a.array ? a : b;
    }
    a.low = a.low.is_known && b.low.is_known ? lesser(a.low, b.low) : (struct polynomial){0};
    a.high = a.high.is_known && b.high.is_known ? greater(a.high, b.high) : (struct polynomial){0};
    a.source = a.source ? a.source : b.source;
    return a;
}

struct span span_least(struct span a, struct span b) {
    a.low = span_either(a, b).low;
    a.high = lesser(a.high, b.high);
    a.source = a.source ? a.source : b.source;
    return a;
}

struct span span_greatest(struct span a, struct span b) {
    a.high = span_either(a, b).high;
    a.low = greater(a.low, b.low);
    a.source = a.source ? a.source : b.source;
    return a;
}

static struct span product(struct span a, struct span b) {
    struct span result =
        span_between(polynomial_multiply(a.low, b.low), polynomial_multiply(a.high, b.high));
    if (span_is_exact(&a) != span_is_exact(&b)) {
        const struct span *factor = span_is_exact(&a) ? &a : &b, *other = factor == &a ? &b : &a;
        result.multiple = other->multiple.is_known
                              ? polynomial_multiply(other->multiple, factor->low)
                              : factor->low;
    }
    return result;
}

static struct span quotient(struct span a, struct span b) {
    if (!span_is_exact(&b))
        return span_between(polynomial_number(0), a.high);
    return span_between(polynomial_floor(polynomial_divide(a.low, b.low)),
                        polynomial_floor(polynomial_divide(a.high, b.low)));
}

static struct span masked(struct span a, struct span b) {
    if (span_is_exact(&b) &&
        polynomial_exceeds(polynomial_number(0), b.low)) /* n & ~7, with n a multiple of 8 */
        return a;
    return span_between(polynomial_number(0), lesser(a.high, b.high));
}

static struct span power_of_two(struct span exponent) {
    if (!span_is_exact(&exponent) || !polynomial_is_number(exponent.low))
        return (struct span){0};
    return span_exactly(
        polynomial_number(exp2(exponent.low.count ? exponent.low.terms[0].factor : 0)));
}

static struct span arithmetic(const struct token *sign, struct span a, struct span b) {
    if (token_is(sign, "+ += ++ | |="))
        return span_between(polynomial_add(a.low, b.low), polynomial_add(a.high, b.high));
    if (token_is(sign, "- -= --"))
        return span_between(polynomial_subtract(a.low, b.high), polynomial_subtract(a.high, b.low));
    if (token_is(sign, "* *= << <<="))
        return product(a, *sign->text == '*' ? b : power_of_two(b));
    if (token_is(sign, "/ /= >> >>="))
        return quotient(a, *sign->text == '/' ? b : power_of_two(b));
    if (token_is(sign, "% %="))
        return span_below(b.high);
    return token_is(sign, "& &=") ? masked(a, b) : (struct span){0};
}

struct span span_combine(const struct token *sign, struct span a, struct span b) {
    if (b.array)
        return a.array ? (struct span){0} : span_advance(b, a);
    if (a.array)
        return span_advance(a, arithmetic(sign, span_exactly(polynomial_number(0)), b));
    struct span result = arithmetic(sign, a, b);
    result.source = a.source ? a.source : b.source;
    return result;
}

struct span span_advance(struct span pointer, struct span steps) {
    struct polynomial width = polynomial_number(pointer.lanes);
    for (size_t i = pointer.depth + 1; i < pointer.array->declaration.dimension_count; i++)
        width = polynomial_multiply(width, pointer.array->dimensions[i]);
    pointer.low = polynomial_add(pointer.low, polynomial_multiply(steps.low, width));
    pointer.high = polynomial_add(pointer.high, polynomial_multiply(steps.high, width));
    pointer.source = steps.source ? steps.source : pointer.source;
    return pointer;
}

static void note_write(struct array_use *use, struct polynomial first, struct polynomial last) {
    use->first = use->is_written ? lesser(use->first, first) : first;
    use->last = use->is_written ? greater(use->last, last) : last;
    use->is_written = true;
}

struct span span_access(struct walk *walk, struct span pointer, struct polynomial count,
                        enum access access) {
    if (!pointer.array)
        return (struct span){0};
    struct array_use *use = &pointer.array->use;
    struct polynomial end = polynomial_add(pointer.high, count);
    struct polynomial extent = polynomial_cover(use->extent, end), last = polynomial_plus(end, -1);
    use->is_used = true;
    use->is_unbounded |= !extent.is_known;
    use->extent = extent.is_known ? extent : use->extent;
    if (pointer.source && !extent.is_known) {
        pointer.source->use.indexed_array = pointer.array;
        use->is_gathered = true;
    }
    if (polynomial_exceeds(polynomial_number(0), pointer.low))
        use->underrun = polynomial_subtract(polynomial_number(0), pointer.low);
    bool is_own_write = use->is_written && polynomial_equal(use->first, pointer.low) &&
                        polynomial_equal(use->last, last);
    use->is_read |= (access & ACCESS_READ) && !is_own_write;
    if (access & ACCESS_WRITE) {
        use->has_gaps |= walk->is_doubtful || pointer.source || (access & ACCESS_PART);
        note_write(use, pointer.low, last);
    }
    struct span read = {.source = pointer.array};
    if (string_equal(pointer.array->declaration.type.element, "uint8"))
        read = (struct span){polynomial_number(0), polynomial_number(255), .source = pointer.array};
    return read;
}
