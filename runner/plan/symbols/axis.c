#include "plan/symbols/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

enum { MAX_SPELLED_OUT = 1 << 16 };

static const double MAX_POSITIONS = 9e18; /* so that a position is an integer of 64 bits */

static struct value step_from(const struct axis_range *range, struct value from, uint64_t index) {
    struct value step = range->step;
    if (value_is_whole(from) && value_is_whole(step)) {
        __int128 wide = value_wide(from);
        for (uint64_t i = 0; range->multiplies && i < index; i++)
            wide *= value_wide(step);
        value_from_wide(wide + (range->multiplies ? 0 : index * value_wide(step)), &from);
        return from;
    }
    double real = range->multiplies ? value_real(from) * pow(value_real(step), (double)index)
                                    : value_real(from) + value_real(step) * (double)index;
    /* Rounding to 14 digits makes steps of 0.1 give 0.3, and pass through 0. */
    char digits[32];
    snprintf(digits, sizeof digits, "%.14g",
             fabs(real) < 1e-12 * fabs(value_real(step)) && !range->multiplies ? 0 : real);
    return value_number(strtod(digits, NULL));
}

static struct value range_value(const struct axis_range *range, struct value from, uint64_t index) {
    if (range->step.kind == VALUE_NONE)
        return from;
    struct value value = step_from(range, from, index);
    value.is_floating = from.is_floating || range->step.is_floating;
    return value;
}

/* How many steps lie between two values; negative if the steps point away. */
static long double steps_between(const struct axis_range *range, struct value from,
                                 struct value to) {
    double step = value_real(range->step);
    if (range->multiplies)
        return log(value_real(to) / value_real(from)) / log(step);
    if (value_is_whole(from) && value_is_whole(to))
        return (long double)(value_wide(to) - value_wide(from)) / step;
    return (value_real(to) - value_real(from)) / step;
}

static bool measure_range(struct bindings *bindings, const struct axis_item *item,
                          struct axis_range *range, struct error *error) {
    struct value from, to;
    if (!bindings_number(bindings, item->values[0], "'from'", &from, error) ||
        !bindings_number(bindings, item->to, "'to'", &to, error) ||
        !bindings_number(bindings, item->step, "a step", &range->step, error))
        return false;
    double step = value_real(range->step);
    if (item->multiplies &&
        (value_real(from) <= 0 || value_real(to) <= 0 || step <= 0 || step == 1))
        return error_at(error, item->step->at,
                        "'times' needs positive ends, and a positive factor other than 1");
    if (step == 0)
        return error_at(error, item->step->at, "a step of 0 never reaches the end");
    long double steps = floorl(1e-9 + steps_between(range, from, to));
    if (!(steps + (long double)range->start < MAX_POSITIONS)) {
        error_at(error, item->to->at, "the range has more values than even a search can take");
        return error_hint(error, "narrow it, or give it a 'step' or 'times'");
    }
    range->count = steps < 0 ? 0 : (uint64_t)steps + 1;
    /* The margin for rounding must not let a whole number past the end. */
    struct value last = steps > 0 ? range_value(range, from, (uint64_t)steps) : from;
    if (value_is_whole(last) && value_order(last, to) * value_order(to, from) > 0)
        range->count--;
    return true;
}

static bool add_item(struct bindings *bindings, const struct axis_item *item, enum axis_use use,
                     struct axis_rows *rows, struct error *error) {
    struct axis_range range = {rows->count, 1, .multiplies = item->multiplies};
    for (size_t i = 0; i < rows->width; i++) {
        struct value value;
        if (!bindings_evaluate(bindings, item->values[i], &value, error))
            return false;
        LIST_ADD(NULL, rows->firsts, value);
    }
    if (item->to && !measure_range(bindings, item, &range, error))
        return false;
    LIST_ADD(NULL, rows->ranges, range);
    rows->count += range.count;
    if (use == AXIS_LOOP && item->to && rows->count > MAX_CASES)
        return error_at(error, item->to->at, "the range has over %d values", MAX_CASES);
    if (range.count || use != AXIS_FIXED)
        return true;
    error_at(error, item->to->at, "the range is empty");
    return error_hint(error, "it must go from 'from' toward 'to'; a negative step counts down");
}

/* 0.0 and -0.0 are equal, yet two values. */
static bool is_repeat(struct value a, struct value b) {
    return value_equal(a, b) && a.is_negative_zero == b.is_negative_zero;
}

static bool range_holds(const struct axis_rows *rows, size_t index, const struct value *row) {
    const struct axis_range *range = &rows->ranges.items[index];
    const struct value *first = &rows->firsts.items[index * rows->width];
    for (size_t i = 1; i < rows->width; i++)
        if (!is_repeat(first[i], row[i]))
            return false;
    long double steps =
        range->step.kind == VALUE_NONE ? 0 : roundl(steps_between(range, *first, *row));
    return steps >= 0 && steps < (long double)range->count &&
           is_repeat(range_value(range, *first, (uint64_t)steps), *row);
}

static size_t range_at(const struct axis_rows *rows, uint64_t position) {
    const struct axis_range *ranges = rows->ranges.items;
    size_t low = 0, high = rows->ranges.count;
    if (position < high && ranges[position].start == position && ranges[position].count)
        return position;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(ranges[middle].start <= position ? &low : &high) = middle;
    }
    return low;
}

/* Returns false if the row only repeats an earlier one. */
static bool read_row(const struct axis_rows *rows, uint64_t position, struct value *row) {
    size_t index = range_at(rows, position);
    const struct axis_range *range = &rows->ranges.items[index];
    memcpy(row, &rows->firsts.items[index * rows->width], rows->width * sizeof *row);
    *row = range_value(range, *row, position - range->start);
    for (size_t earlier = 0; rows->may_repeat && earlier < index; earlier++)
        if (range_holds(rows, earlier, row))
            return false;
    return true;
}

/* Gives each distinct row a range of its own, which makes the row quick to reach. */
static void spell_out(struct axis_rows *rows) {
    struct axis_rows spelled = {.width = rows->width};
    struct value *row = memory_new(rows->width, sizeof *row);
    struct hash_index seen = {0};
    rows->may_repeat = false;
    for (uint64_t position = 0; position < rows->count; position++) {
        uint64_t hash = 0;
        read_row(rows, position, row);
        for (size_t i = 0; i < rows->width; i++)
            hash = value_hash(hash, row[i]);
        if (hash_index_add(&seen, hash, spelled.count) != spelled.count)
            continue;
        LIST_ADD(NULL, spelled.ranges, (struct axis_range){spelled.count, .count = 1});
        for (size_t i = 0; i < rows->width; i++)
            LIST_ADD(NULL, spelled.firsts, row[i]);
        spelled.count++;
    }
    hash_index_release(&seen);
    free(row);
    axis_rows_release(rows);
    *rows = spelled;
}

bool axis_open(struct bindings *bindings, const struct axis *axis, enum axis_use use,
               struct axis_rows *rows, struct error *error) {
    rows->width = axis->members.count;
    rows->count = rows->ranges.count = rows->firsts.count = 0;
    rows->may_repeat = axis->items.count > 1 && use != AXIS_LOOP;
    EACH(item, axis->items)
        if (!add_item(bindings, item, use, rows, error))
            return false;
    if (use == AXIS_FIXED && rows->count <= axis->items.count + MAX_SPELLED_OUT)
        spell_out(rows);
    return true;
}

void axis_rows_release(struct axis_rows *rows) {
    free(rows->ranges.items);
    free(rows->firsts.items);
    *rows = (struct axis_rows){0};
}

bool axis_bind(struct bindings *bindings, const struct axis *axis, const struct axis_rows *rows,
               uint64_t position) {
    bindings->generation++;
    return read_row(rows, position, &bindings->values[axis->members.items[0]]);
}

/* From 0 for equal values to 1 for unrelated ones. */
static double value_distance(struct value value, struct value wanted) {
    double a = value_real(value), b = value_real(wanted), share = fabs(a - b) / (fabs(a) + fabs(b));
    return wanted.kind == VALUE_NONE || value_equal(value, wanted) ? 0 : share > 0 ? share : 1;
}

uint64_t axis_nearest(const struct axis_rows *rows, const struct value *wanted) {
    uint64_t nearest = 0;
    double least = INFINITY;
    const struct value *first = rows->firsts.items;
    for (size_t i = 0; i < rows->ranges.count; i++, first += rows->width) {
        const struct axis_range *range = &rows->ranges.items[i];
        long double steps = range->count > 1 ? roundl(steps_between(range, *first, *wanted)) : 0;
        uint64_t index = (uint64_t)fmaxl(fminl(steps, (long double)range->count - 1), 0);
        double distance = value_distance(range_value(range, *first, index), *wanted);
        for (size_t member = 1; member < rows->width; member++)
            distance += value_distance(first[member], wanted[member]);
        if (range->count && distance < least) {
            least = distance;
            nearest = range->start + index;
        }
    }
    return nearest;
}
