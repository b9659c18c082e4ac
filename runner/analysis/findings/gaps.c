/* Finds where a better case may lie: beyond the end of a range, or between two of its steps. */
#include <math.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/context.h"

enum { MIN_POINTS = 3, MAX_FINDINGS = 3 };
static const double SLOPE = 1.01; /* a neighbour is slower by at least this factor */
static const double PEAK = 1.05;  /* some value is slower by this, or nothing is to be gained */
static const double COARSE = 1.5; /* neighbours this far apart leave room for another value */

/* The values that were tried on one axis, and the best case's among them. */
struct tried_range {
    const struct finding_context *context;
    const struct column *axis;
    axis_curve curve;
    const struct curve_point *best;
};

static double device_limit(const struct tried_range *range, enum limit limit) {
    return results_folder_limit(range->context->folder, range->context->best, limit);
}

static bool sets_block(const struct tried_range *range) {
    const struct dataset *data = range->context->data;
    const struct column *block = dataset_column(data, "block");
    struct value first = {0}, last = {0};
    if (block) {
        first = dataset_cell(data, range->curve.items[0].row, block);
        last = dataset_cell(data, range->curve.items[range->curve.count - 1].row, block);
    }
    return string_starts(range->axis->name, "block_") ||
           (value_equal(first, range->curve.items[0].value) &&
            value_equal(last, range->curve.items[range->curve.count - 1].value));
}

/* Whether one more step like the last is more than the device has. */
static bool is_at_limit(const struct tried_range *range) {
    const struct dataset *data = range->context->data;
    const struct row *best = range->context->best;
    double value = value_real(range->best->value);
    if (string_equal(range->axis->name, "threads"))
        return value >= device_limit(range, LIMIT_COMPUTE_UNITS);
    if (!sets_block(range))
        return false;
    double block = value_real(results_parameter(data->results, best, "block"));
    double next = 2 * value - value_real(range->best[-1].value);
    return block / value * next >
           fmin(device_limit(range, LIMIT_MAX_BLOCK), best->metrics[METRIC_KERNEL_MAX_BLOCK]);
}

/* False if a value beyond the best one failed, or was used for other problems. */
static bool is_last_written(const struct tried_range *range, double direction) {
    const struct dataset *data = range->context->data;
    row_list variant = dataset_alike(data, range->context->device_rows, range->context->best,
                                     dataset_variant_key(data));
    double best = direction * value_real(range->best->value);
    return !LIST_ANY(row, variant,
                     direction * value_real(dataset_cell(data, *row, range->axis)) > best);
}

static bool add_edge(const struct tried_range *range, int direction) {
    struct arena *arena = range->context->data->arena;
    const struct curve_point *best = range->best, *inner = best - direction;
    bool is_least_count =
        best->value.kind == VALUE_INTEGER && (best->value.integer == 0 || best->value.integer == 1);
    if (!point_exceeds(inner, SLOPE, best) || !is_last_written(range, direction) ||
        (direction > 0 ? is_at_limit(range) : is_least_count))
        return false;
    finding_add(range->context, "range",
                "%s=%s is the best and the %s tried, and %s takes %s: try %s values.",
                range->axis->name, value_string(arena, best->value),
                direction > 0 ? "largest" : "smallest", value_string(arena, inner->value),
                describe_longer(arena, inner->time.value / best->time.value),
                direction > 0 ? "larger" : "smaller");
    return true;
}

/* Whether a wide step skips a value that could be set: for a block, a whole number of warps. */
static bool has_room(const struct tried_range *range, const struct curve_point *below) {
    double low = value_real(below[0].value), high = value_real(below[1].value);
    bool is_whole = below[0].value.kind == VALUE_INTEGER && below[1].value.kind == VALUE_INTEGER;
    bool is_block = sets_block(range) && !string_starts(range->axis->name, "block_");
    double unit = is_block ? fmax(device_limit(range, LIMIT_WARP), 1) : is_whole;
    return high >= COARSE * low && high - low > unit;
}

static bool add_peak(const struct tried_range *range) {
    struct arena *arena = range->context->data->arena;
    const struct curve_point *best = range->best, *below = best - 1, *above = best + 1;
    if (!point_exceeds(below, SLOPE, best) || !point_exceeds(above, SLOPE, best) ||
        !(point_exceeds(below, PEAK, best) || point_exceeds(above, PEAK, best)) ||
        !(has_room(range, below) || has_room(range, best)))
        return false;
    finding_add(range->context, "range",
                "%s=%s beats its neighbours %s and %s by %s and %s: a better value may lie "
                "between them.",
                range->axis->name, value_string(arena, best->value),
                value_string(arena, below->value), value_string(arena, above->value),
                describe_factor(arena, below->time.value / best->time.value),
                describe_factor(arena, above->time.value / best->time.value));
    return true;
}

/* Two values may be as fast as each other because the best lies halfway. */
static bool add_tie(const struct tried_range *range, const struct curve_point *below) {
    struct arena *arena = range->context->data->arena;
    const struct curve_point *above = below + 1, *end = range->curve.items + range->curve.count;
    if (below == range->curve.items || above + 1 == end || !has_room(range, below) ||
        point_exceeds(below, SLOPE, above) || point_exceeds(above, SLOPE, below) ||
        !point_exceeds(below - 1, PEAK, below) || !point_exceeds(above + 1, PEAK, above))
        return false;
    finding_add(range->context, "range",
                "%s=%s and %s tie, and beat their neighbours by %s and %s: a better value may lie "
                "between the two.",
                range->axis->name, value_string(arena, below->value),
                value_string(arena, above->value),
                describe_factor(arena, below[-1].time.value / below->time.value),
                describe_factor(arena, above[1].time.value / above->time.value));
    return true;
}

static bool add_gap(struct tried_range range) {
    range.best = LIST_FIND(point, range.curve, point->row == range.context->best);
    if (!range.best || range.curve.count < MIN_POINTS ||
        !LIST_ANY(point, range.curve, point_exceeds(point, PEAK, range.best)))
        return false;
    if (range.best == range.curve.items)
        return add_edge(&range, -1);
    if (range.best == &range.curve.items[range.curve.count - 1])
        return add_edge(&range, 1);
    return add_peak(&range) || add_tie(&range, range.best - 1) || add_tie(&range, range.best);
}

/* Each value with the other axes as in the best case, or else that value's fastest case. The first
 * is preferred: among thousands of cases, one wide interval leaves the fastest in doubt. */
static axis_curve curve_of(const struct finding_context *context, const key_list *axis) {
    const struct dataset *data = context->data;
    const struct column *column = axis->items[0];
    axis_curve held =
        axis_curve_of_numbers(data, rows_along(context, axis), column, context->margin);
    axis_curve curve = axis_curve_of_numbers(data, context->same_variant, column, context->margin);
    size_t next = 0;
    EACH(point, curve)
        if (next < held.count && value_equal(held.items[next].value, point->value))
            *point = held.items[next++];
    return curve;
}

void find_gaps(const struct finding_context *context) {
    size_t added = 0;
    EACH(axis, context->axes)
        if (axis->count == 1 && added < MAX_FINDINGS)
            added += add_gap(
                (struct tried_range){context, axis->items[0], .curve = curve_of(context, axis)});
}
