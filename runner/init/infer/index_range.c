/* Arithmetic on ranges. Factors and divisors are assumed to be positive. */
#include <math.h>
#include <string.h>

#include "init/infer/tracer.h"

static struct polynomial lesser(struct polynomial a, struct polynomial b) {
    return !b.is_known || polynomial_exceeds(b, a) ? a : b;
}

static struct polynomial greater(struct polynomial a, struct polynomial b) {
    return !b.is_known || polynomial_exceeds(a, b) ? a : b;
}

struct index_range range_between(struct polynomial low, struct polynomial high) {
    return (struct index_range){.low = low, .high = high};
}

struct index_range range_exactly(struct polynomial value) {
    return range_between(value, value);
}

struct index_range range_number(double number) {
    return range_exactly(polynomial_number(number));
}

struct index_range range_below(struct polynomial limit) {
    return range_between(polynomial_number(0), polynomial_plus(limit, -1));
}

bool range_is_exact(const struct index_range *range) {
    return polynomial_equal(range->low, range->high);
}

struct index_range range_either(struct index_range a, struct index_range b) {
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

struct index_range range_min(struct index_range a, struct index_range b) {
    a.low = range_either(a, b).low;
    a.high = lesser(a.high, b.high);
    a.source = a.source ? a.source : b.source;
    return a;
}

struct index_range range_max(struct index_range a, struct index_range b) {
    a.high = range_either(a, b).high;
    a.low = greater(a.low, b.low);
    a.source = a.source ? a.source : b.source;
    return a;
}

static struct polynomial scaled(struct polynomial scale, struct polynomial factor) {
    return scale.is_known ? polynomial_multiply(scale, factor) : factor;
}

static struct index_range product(struct index_range a, struct index_range b) {
    struct index_range result =
        range_between(polynomial_multiply(a.low, b.low), polynomial_multiply(a.high, b.high));
    if (range_is_exact(&a) != range_is_exact(&b)) {
        const struct index_range *factor = range_is_exact(&a) ? &a : &b,
                                 *other = factor == &a ? &b : &a;
        result.multiple = scaled(other->multiple, factor->low);
        result.scale = scaled(other->scale, factor->low);
    }
    return result;
}

static struct index_range quotient(struct index_range a, struct index_range b) {
    if (!range_is_exact(&b))
        return range_between(polynomial_number(0), a.high);
    return range_between(polynomial_floor(polynomial_divide(a.low, b.low)),
                         polynomial_floor(polynomial_divide(a.high, b.low)));
}

static struct index_range masked(struct index_range a, struct index_range b) {
    if (range_is_exact(&b) && polynomial_exceeds(polynomial_number(0), b.low))
        return a; /* in n & ~7, n is assumed to be a multiple of 8 */
    return range_between(polynomial_number(0), lesser(a.high, b.high));
}

static struct index_range power_of_two(struct index_range exponent) {
    if (!range_is_exact(&exponent) || !polynomial_is_number(exponent.low))
        return ANY_VALUE;
    return range_number(exp2(exponent.low.count ? exponent.low.terms[0].factor : 0));
}

static struct index_range arithmetic(const char *sign, struct index_range a, struct index_range b) {
    const struct token *token = &(struct token){.text = sign};
    if (token_is(token, "+ += ++ | |="))
        return range_between(polynomial_add(a.low, b.low), polynomial_add(a.high, b.high));
    if (token_is(token, "- -= --"))
        return range_between(polynomial_subtract(a.low, b.high),
                             polynomial_subtract(a.high, b.low));
    if (token_is(token, "* *= << <<="))
        return product(a, *sign == '*' ? b : power_of_two(b));
    if (token_is(token, "/ /= >> >>="))
        return quotient(a, *sign == '/' ? b : power_of_two(b));
    if (token_is(token, "% %="))
        return range_below(b.high);
    return token_is(token, "& &=") ? masked(a, b) : ANY_VALUE;
}

struct index_range range_combine(const char *sign, struct index_range a, struct index_range b) {
    if (b.array)
        return a.array ? ANY_VALUE : range_advance(b, a);
    if (a.array)
        return range_advance(a, arithmetic(sign, range_number(0), b));
    struct index_range result = arithmetic(sign, a, b);
    result.source = a.source ? a.source : b.source;
    if (strchr("+-", *sign))
        result.scale = a.source ? a.scale : b.scale;
    return result;
}

struct index_range range_advance(struct index_range pointer, struct index_range steps) {
    struct polynomial width = polynomial_number(pointer.lanes);
    for (size_t i = pointer.depth + 1; i < pointer.array->declaration.dimension_count; i++)
        width = polynomial_multiply(width, pointer.array->dimensions[i]);
    pointer.low = polynomial_add(pointer.low, polynomial_multiply(steps.low, width));
    pointer.high = polynomial_add(pointer.high, polynomial_multiply(steps.high, width));
    if (steps.source) {
        pointer.source = steps.source;
        pointer.scale = scaled(steps.scale, width);
    }
    return pointer;
}

struct index_range range_access(struct tracer *tracer, struct index_range pointer,
                                struct polynomial count, enum access access) {
    if (!pointer.array)
        return ANY_VALUE;
    struct array_use *use = &pointer.array->use;
    struct polynomial end = polynomial_add(pointer.high, count);
    struct polynomial extent = polynomial_cover(use->extent, end), last = polynomial_plus(end, -1);
    use->is_used = true;
    use->is_unbounded |= !extent.is_known;
    use->extent = extent.is_known ? extent : use->extent;
    if (pointer.source && !extent.is_known) {
        pointer.source->use.indexed_array = pointer.array;
        pointer.source->use.index_scale = pointer.scale;
        use->is_gathered = true;
    }
    if (polynomial_exceeds(polynomial_number(0), pointer.low))
        use->underrun = polynomial_subtract(polynomial_number(0), pointer.low);
    bool is_own_write = use->is_written && polynomial_equal(use->first, pointer.low) &&
                        polynomial_equal(use->last, last);
    use->is_read |= (access & ACCESS_READ) && !is_own_write;
    if (access & ACCESS_WRITE) {
        use->has_gaps |= tracer->is_data_dependent || pointer.source || (access & ACCESS_PART);
        use->first = use->is_written ? lesser(use->first, pointer.low) : pointer.low;
        use->last = use->is_written ? greater(use->last, last) : last;
        use->is_written = true;
    }
    bool is_byte = string_equal(pointer.array->declaration.type.element, "uint8");
    struct index_range read = is_byte ? range_below(polynomial_number(256)) : ANY_VALUE;
    read.source = pointer.array;
    return read;
}
