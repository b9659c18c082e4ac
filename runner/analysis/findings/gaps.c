/* A better case may lie beyond the end of a range, or between two of its steps. */
#include <math.h>

#include "analysis/findings/context.h"
#include "analysis/table/describe.h"

enum { FEWEST_IN_A_RANGE = 3, MAX_FINDINGS = 3 };
static const double SLOPE = 1.01; /* a neighbour is slower by at least this factor */
static const double PEAK = 1.05;  /* and some value by this, or nothing is to be gained */
static const double COARSE = 1.5; /* the least factor between the values on either side of it */

/* The best case on one axis. */
struct range {
    const struct inquiry *inquiry;
    const struct contest *contest;
    const struct column *axis;
    level_list levels;
    const struct level *best;
};

static double device_limit(const struct range *range, enum limit limit) {
    return results_folder_limit(range->inquiry->folder, range->contest->best, limit);
}

static bool sets_block(const struct range *range) {
    const struct sheet *sheet = range->inquiry->sheet;
    const struct column *block = sheet_column(sheet, "block");
    struct value first = {0}, last = {0};
    if (block) {
        first = sheet_cell(sheet, range->levels.items[0].row, block);
        last = sheet_cell(sheet, range->levels.items[range->levels.count - 1].row, block);
    }
    return string_starts(range->axis->name, "block_") ||
           (value_equal(first, range->levels.items[0].value) &&
            value_equal(last, range->levels.items[range->levels.count - 1].value));
}

/* Whether one more step like the last is more than the device has. */
static bool is_at_limit(const struct range *range) {
    const struct sheet *sheet = range->inquiry->sheet;
    const struct row *best = range->contest->best;
    double value = value_real(range->best->value);
    if (string_equal(range->axis->name, "threads"))
        return value >= device_limit(range, LIMIT_COMPUTE_UNITS);
    if (!sets_block(range))
        return false;
    double block = value_real(results_parameter(sheet->results, best, "block"));
    double next = 2 * value - value_real(range->best[-1].value);
    return block / value * next >
           fmin(device_limit(range, LIMIT_MAX_BLOCK), best->metrics[METRIC_KERNEL_MAX_BLOCK]);
}

/* Not so if a value beyond it failed, or is kept for other problems. */
static bool is_last_written(const struct range *range, double direction) {
    const struct sheet *sheet = range->inquiry->sheet;
    row_list variant =
        sheet_alike(sheet, range->inquiry->rows, range->contest->best, sheet_variant_key(sheet));
    EACH(row, variant)
        if (direction * value_real(sheet_cell(sheet, *row, range->axis)) >
            direction * value_real(range->best->value))
            return false;
    return true;
}

static bool tell_edge(const struct range *range, int direction) {
    struct arena *arena = range->inquiry->sheet->arena;
    const struct level *best = range->best, *inner = best - direction;
    bool is_least_count =
        best->value.kind == VALUE_INTEGER && (best->value.integer == 0 || best->value.integer == 1);
    if (!level_exceeds(inner, SLOPE, best) || !is_last_written(range, direction) ||
        (direction > 0 ? is_at_limit(range) : is_least_count))
        return false;
    inquiry_find(range->inquiry, range->contest->rows, "range",
                 "%s=%s is the best and the %s tried, and %s takes %s: try %s values.",
                 range->axis->name, value_string(arena, best->value),
                 direction > 0 ? "largest" : "smallest", value_string(arena, inner->value),
                 describe_longer(arena, inner->time.value / best->time.value),
                 direction > 0 ? "larger" : "smaller");
    return true;
}

/* Whether a wide step skips a value that could be set: for a block, a whole number of warps. */
static bool has_room(const struct range *range, const struct level *below) {
    double low = value_real(below[0].value), high = value_real(below[1].value);
    bool is_whole = below[0].value.kind == VALUE_INTEGER && below[1].value.kind == VALUE_INTEGER;
    bool is_block = sets_block(range) && !string_starts(range->axis->name, "block_");
    double unit = is_block ? fmax(device_limit(range, LIMIT_WARP), 1) : is_whole;
    return high >= COARSE * low && high - low > unit;
}

static bool tell_peak(const struct range *range) {
    struct arena *arena = range->inquiry->sheet->arena;
    const struct level *best = range->best, *below = best - 1, *above = best + 1;
    if (!level_exceeds(below, SLOPE, best) || !level_exceeds(above, SLOPE, best) ||
        !(level_exceeds(below, PEAK, best) || level_exceeds(above, PEAK, best)) ||
        !(has_room(range, below) || has_room(range, best)))
        return false;
    inquiry_find(range->inquiry, range->contest->rows, "range",
                 "%s=%s beats its neighbours %s and %s by %s and %s: a better value may lie "
                 "between them.",
                 range->axis->name, value_string(arena, best->value),
                 value_string(arena, below->value), value_string(arena, above->value),
                 describe_factor(arena, below->time.value / best->time.value),
                 describe_factor(arena, above->time.value / best->time.value));
    return true;
}

/* Two values may be as fast as each other because the best lies halfway. */
static bool tell_straddle(const struct range *range, const struct level *below) {
    struct arena *arena = range->inquiry->sheet->arena;
    const struct level *above = below + 1, *end = range->levels.items + range->levels.count;
    if (below == range->levels.items || above + 1 == end || !has_room(range, below) ||
        level_exceeds(below, SLOPE, above) || level_exceeds(above, SLOPE, below) ||
        !level_exceeds(below - 1, PEAK, below) || !level_exceeds(above + 1, PEAK, above))
        return false;
    inquiry_find(range->inquiry, range->contest->rows, "range",
                 "%s=%s and %s tie, and beat their neighbours by %s and %s: a better value may lie "
                 "between the two.",
                 range->axis->name, value_string(arena, below->value),
                 value_string(arena, above->value),
                 describe_factor(arena, below[-1].time.value / below->time.value),
                 describe_factor(arena, above[1].time.value / above->time.value));
    return true;
}

static bool tell_gap(struct range range) {
    EACH(level, range.levels)
        if (level->row == range.contest->best)
            range.best = level;
    bool matters = false;
    EACH(level, range.levels)
        matters |= range.best && level_exceeds(level, PEAK, range.best);
    if (!matters || range.levels.count < FEWEST_IN_A_RANGE)
        return false;
    if (range.best == range.levels.items)
        return tell_edge(&range, -1);
    if (range.best == &range.levels.items[range.levels.count - 1])
        return tell_edge(&range, 1);
    return tell_peak(&range) || tell_straddle(&range, range.best - 1) ||
           tell_straddle(&range, range.best);
}

/* Each value with the other axes held as in the best case, or at its own best where it cannot be
 * had that way. Among thousands of cases, a single wide interval leaves that best in doubt. */
static level_list levels_of(const struct sheet *sheet, const struct contest *contest,
                            const key_list *axis) {
    const struct column *column = axis->items[0];
    level_list held =
        profile_of_numbers(sheet, contest_along(sheet, contest, axis), column, contest->margin);
    level_list levels = profile_of_numbers(sheet, contest->kin, column, contest->margin);
    size_t next = 0;
    EACH(level, levels)
        if (next < held.count && value_equal(held.items[next].value, level->value))
            *level = held.items[next++];
    return levels;
}

void find_gaps(const struct inquiry *inquiry, const struct contest *contest) {
    size_t told = 0;
    EACH(axis, contest->axes)
        if (axis->count == 1 && told < MAX_FINDINGS)
            told += tell_gap((struct range){inquiry, contest, axis->items[0],
                                            .levels = levels_of(inquiry->sheet, contest, axis)});
}
