/* The best case beside what its device can do: the measured ceilings, and the timer's floor. */
#include <math.h>

#include "analysis/findings/context.h"
#include "analysis/table/describe.h"
#include "base/units.h"

static const double MOSTLY = 0.5, WHOLLY = 0.8; /* of the time, or of the device */
/* Of a ceiling: below FAR it is not the bound, and from NEAR it is. */
static const double FAR = 0.5, NEAR = 0.7;
/* Of a plain copy's rate: from here on memory is the bound, however far its ceiling is. */
static const double NEAR_COPY = 0.8;
/* Of the memory ceiling: a slower copy was disturbed, and says nothing. */
static const double MIN_COPY = 0.3;

struct reach {
    const char *ceiling; /* its name */
    enum column_id rate;
    double ceiling_rate;
    struct estimate part; /* NaN if the work or the ceiling is unknown */
    double copy_part;     /* of the memory ceiling, what a plain copy reaches; else NaN */
};

static struct reach reach_of(const struct row *row, struct estimate time, const char *name,
                             enum column_id rate, double ceiling) {
    double copy_part = row->ceiling->copy_gb_per_s / ceiling;
    return (struct reach){name,
                          rate,
                          ceiling,
                          {column_value(rate, row, time.value) / ceiling,
                           column_value(rate, row, time.high) / ceiling,
                           column_value(rate, row, time.low) / ceiling},
                          rate == COLUMN_GB_PER_S && copy_part >= MIN_COPY ? copy_part : NAN};
}

static const char *describe_reach(struct arena *arena, struct reach reach) {
    double part = reach.part.value;
    const char *amount =
        part > AT_CEILING
            ? arena_format(arena, "%s, which is above",
                           describe_measure(arena, reach.rate, part * reach.ceiling_rate))
        : part < 0.01 ? "under 1% of"
                      : arena_format(arena, "%.0f%% of", 100 * fmin(part, 1));
    return arena_format(arena, "%s the %s ceiling (%s)", amount, reach.ceiling,
                        describe_measure(arena, reach.rate, reach.ceiling_rate));
}

static const char *subject_of(const struct contest *contest) {
    return contest->rows.count > 1 ? "The best case" : "This case";
}

/* What launching is known to cost: the timer's floor, and the gaps between a case's steps. */
static double launch_us(const struct row *row, struct estimate time) {
    double gaps = row->steps.count ? time.low : 0;
    EACH(step, row->steps)
        gaps -= step->time.high;
    return fmin(fmax(row->metrics[METRIC_FLOOR_US], 0) + fmax(gaps, 0), time.value);
}

static bool may_be_cached(const struct inquiry *inquiry, const struct row *row) {
    struct value mode = results_parameter(inquiry->sheet->results, row, "cache");
    return value_equal(mode, value_word(cache_names[CACHE_WARM])) &&
           !(row->summary.work[WORK_BYTES] >
             results_folder_limit(inquiry->folder, row, LIMIT_CACHE_BYTES));
}

/* The part from which the ceiling is the bound. */
static double near_part(struct reach reach) {
    return fmin(NEAR, NEAR_COPY * reach.copy_part);
}

static bool is_far(struct reach reach) {
    return reach.part.high < FAR * fmin(reach.copy_part, 1);
}

static bool is_bound_by(struct reach reach) {
    return reach.part.low >= near_part(reach) && reach.part.value <= AT_CEILING;
}

/* Why a small share of the memory ceiling is still the bound. */
static const char *describe_copy(struct arena *arena, struct reach reach) {
    return reach.part.low < NEAR
               ? arena_format(arena, ", and a plain copy %.0f%%", 100 * reach.copy_part)
               : "";
}

/* What else may hold a kernel back. Of several steps, the facts are only the greatest. */
static void tell_hindrances(const struct inquiry *inquiry, const struct contest *contest) {
    const struct sheet *sheet = inquiry->sheet;
    const struct row *row = contest->best;
    const double *metrics = row->metrics;
    struct value bound = sheet_cell(sheet, row, sheet_measure(sheet, COLUMN_OCCUPANCY_BOUND));
    if (row->steps.count)
        return;
    if (metrics[METRIC_WAVES] < MOSTLY)
        inquiry_find(inquiry, contest->rows, "bound",
                     "%s launches only %s%% of the blocks that the device can hold at once.",
                     subject_of(contest), units_number(100 * metrics[METRIC_WAVES]).text);
    else if (metrics[METRIC_OCCUPANCY] < MOSTLY && bound.kind == VALUE_WORD)
        inquiry_find(inquiry, contest->rows, "bound",
                     "%s has an occupancy of %.0f%%, held down by the limit on %s.",
                     subject_of(contest), 100 * metrics[METRIC_OCCUPANCY],
                     metrics[METRIC_OCCUPANCY_BOUND] == BOUND_SHARED ? "shared memory"
                                                                     : bound.word);
    if (metrics[METRIC_SPILLED_BYTES] > 0)
        inquiry_find(inquiry, contest->rows, "bound",
                     "%s spills %s a thread for lack of registers.", subject_of(contest),
                     units_bytes(metrics[METRIC_SPILLED_BYTES]).text);
}

/* Where no ceiling is shown to be the bound. */
static void tell_shares(const struct inquiry *inquiry, const struct contest *contest,
                        struct reach memory, struct reach arithmetic) {
    struct arena *arena = inquiry->sheet->arena;
    string_list shares = {0};
    if (memory.part.value > 0)
        LIST_ADD(arena, shares, describe_reach(arena, memory));
    if (arithmetic.part.value > 0)
        LIST_ADD(arena, shares, describe_reach(arena, arithmetic));
    const char *remark = "";
    if (arithmetic.part.value > AT_CEILING)
        remark = ": it uses special units, 'work' overstates its flops, or the device was busy "
                 "when the ceiling was measured";
    else if (memory.part.low >= near_part(memory) && may_be_cached(inquiry, contest->best))
        remark = ", but its data can stay in the cache";
    else if (memory.part.value > AT_CEILING)
        remark = ": a cache serves it, 'work' overstates its bytes, or the device was busy when "
                 "the ceiling was measured";
    else if (shares.count == 2 && is_far(memory) && is_far(arithmetic))
        remark = ", so is bound by neither";
    if (shares.count)
        inquiry_find(inquiry, contest->rows, "bound", "%s reaches %s%s.", subject_of(contest),
                     strings_join(arena, shares, " and "), remark);
    if (!(memory.part.high >= near_part(memory)) && !(arithmetic.part.high >= NEAR))
        tell_hindrances(inquiry, contest);
}

void find_bound(const struct inquiry *inquiry, const struct contest *contest) {
    const struct row *row = contest->best;
    struct estimate time = stats_widen(row->time, contest->margin);
    struct reach memory = reach_of(row, time, "memory", COLUMN_GB_PER_S, row->ceiling->gb_per_s);
    struct reach arithmetic =
        reach_of(row, time, "arithmetic", COLUMN_GFLOP_PER_S, row->ceiling->gflop_per_s);
    bool by_memory = is_bound_by(memory) && !may_be_cached(inquiry, row);
    struct reach nearest =
        by_memory && !(arithmetic.part.value > memory.part.value && is_bound_by(arithmetic))
            ? memory
            : arithmetic;
    double overhead_us = launch_us(row, time);
    if (is_bound_by(nearest))
        inquiry_find(inquiry, contest->rows, "bound", "%s is bound by %s: it reaches %s%s.",
                     subject_of(contest), nearest.ceiling,
                     describe_reach(inquiry->sheet->arena, nearest),
                     describe_copy(inquiry->sheet->arena, nearest));
    else if (row->metrics[METRIC_FLOOR_US] >= WHOLLY * time.high)
        inquiry_find(inquiry, contest->rows, "bound",
                     "%s is bound by launch: it takes hardly longer than an empty kernel.",
                     subject_of(contest));
    else if (overhead_us >= MOSTLY * time.high)
        inquiry_find(inquiry, contest->rows, "bound",
                     "%s is bound by launch: that takes %s of its %s.", subject_of(contest),
                     units_time(overhead_us).text, units_time(time.value).text);
    else
        tell_shares(inquiry, contest, memory, arithmetic);
}
