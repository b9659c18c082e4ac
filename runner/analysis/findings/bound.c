/* Finds what bounds the best case: a measured ceiling, or the cost of launching. */
#include <math.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/context.h"
#include "base/units.h"

static const double MOSTLY = 0.5, WHOLLY = 0.8; /* shares of the time, or of the device */
/* Shares of a ceiling. Below FAR the ceiling is not the bound, and from NEAR on it is. */
static const double FAR = 0.5, NEAR = 0.7;
/* A case that reaches this share of a plain copy's rate is bound by memory. */
static const double NEAR_COPY = 0.8;
/* A copy below this share of the memory ceiling was disturbed, and is ignored. */
static const double MIN_COPY = 0.3;

struct ceiling_use {
    const char *ceiling; /* its name */
    enum column_id rate;
    double ceiling_rate;
    struct estimate share; /* NaN if the work or the ceiling is unknown */
    double copy_share;     /* the share that a plain copy reaches; NaN for arithmetic */
};

static struct ceiling_use ceiling_use_of(const struct row *row, struct estimate time,
                                         const char *name, enum column_id rate, double ceiling) {
    double copy_share = row->ceiling->copy_gb_per_s / ceiling;
    struct estimate reached = row_rate(row, rate, time);
    struct estimate share = {reached.value / ceiling, reached.low / ceiling,
                             reached.high / ceiling};
    bool has_copy = rate == COLUMN_GB_PER_S && copy_share >= MIN_COPY;
    return (struct ceiling_use){name, rate, ceiling, share, has_copy ? copy_share : NAN};
}

static const char *describe_use(struct arena *arena, struct ceiling_use use) {
    double share = use.share.value;
    const char *amount =
        share > AT_CEILING
            ? arena_format(arena, "%s, which is above",
                           describe_measure(arena, use.rate, share * use.ceiling_rate))
        : share < 0.01 ? "under 1% of"
                       : arena_format(arena, "%.0f%% of", 100 * fmin(share, 1));
    return arena_format(arena, "%s the %s ceiling (%s)", amount, use.ceiling,
                        describe_measure(arena, use.rate, use.ceiling_rate));
}

static const char *subject_of(const struct finding_context *context) {
    return context->rows.count > 1 ? "The best case" : "This case";
}

/* What launching is known to cost: the timer's floor, and the gaps between a case's steps. */
static double launch_us(const struct row *row, struct estimate time) {
    double gaps = row->steps.count ? time.low : 0;
    EACH(step, row->steps)
        gaps -= step->time.high;
    return fmin(fmax(row->metrics[METRIC_FLOOR_US], 0) + fmax(gaps, 0), time.value);
}

static bool may_be_cached(const struct finding_context *context, const struct row *row) {
    struct value mode = results_parameter(context->data->results, row, "cache");
    return value_equal(mode, value_word(cache_names[CACHE_WARM])) &&
           !(row->summary.work[WORK_BYTES] >
             results_folder_limit(context->folder, row, LIMIT_CACHE_BYTES));
}

/* The share from which the ceiling is the bound. */
static double near_share(struct ceiling_use use) {
    return fmin(NEAR, NEAR_COPY * use.copy_share);
}

static bool is_far(struct ceiling_use use) {
    return use.share.high < FAR * fmin(use.copy_share, 1);
}

static bool is_bound_by(struct ceiling_use use) {
    return use.share.low >= near_share(use) && use.share.value <= AT_CEILING;
}

/* Why a small share of the memory ceiling is still the bound. */
static const char *describe_copy(struct arena *arena, struct ceiling_use use) {
    return use.share.low < NEAR
               ? arena_format(arena, ", and a plain copy %.0f%%", 100 * use.copy_share)
               : "";
}

/* What else may limit a kernel. A case with steps is left out: its metrics are only maxima. */
static void add_other_limits(const struct finding_context *context) {
    const struct dataset *data = context->data;
    const struct row *row = context->best;
    const double *metrics = row->metrics;
    struct value bound = dataset_cell(data, row, dataset_column_of(data, COLUMN_OCCUPANCY_BOUND));
    if (row->steps.count)
        return;
    if (metrics[METRIC_WAVES] < MOSTLY)
        finding_add(context, "bound",
                    "%s launches only %s%% of the blocks that the device can hold at once.",
                    subject_of(context), units_number(100 * metrics[METRIC_WAVES]).text);
    else if (metrics[METRIC_OCCUPANCY] < MOSTLY && bound.kind == VALUE_WORD)
        finding_add(context, "bound",
                    "%s has an occupancy of %.0f%%, held down by the limit on %s.",
                    subject_of(context), 100 * metrics[METRIC_OCCUPANCY],
                    metrics[METRIC_OCCUPANCY_BOUND] == BOUND_SHARED ? "shared memory" : bound.word);
    if (metrics[METRIC_SPILLED_BYTES] > 0)
        finding_add(context, "bound", "%s spills %s a thread for lack of registers.",
                    subject_of(context), units_bytes(metrics[METRIC_SPILLED_BYTES]).text);
}

/* Says how much of each ceiling the case reaches, where neither is shown to be the bound. */
static void add_shares(const struct finding_context *context, struct ceiling_use memory,
                       struct ceiling_use arithmetic) {
    struct arena *arena = context->data->arena;
    string_list shares = {0};
    if (memory.share.value > 0)
        LIST_ADD(arena, shares, describe_use(arena, memory));
    if (arithmetic.share.value > 0)
        LIST_ADD(arena, shares, describe_use(arena, arithmetic));
    const char *remark = "";
    if (arithmetic.share.value > AT_CEILING)
        remark = ": it uses special units, 'work' overstates its flops, or the device was busy "
                 "when the ceiling was measured";
    else if (memory.share.low >= near_share(memory) && may_be_cached(context, context->best))
        remark = ", but its data can stay in the cache";
    else if (memory.share.value > AT_CEILING)
        remark = ": a cache serves it, 'work' overstates its bytes, or the device was busy when "
                 "the ceiling was measured";
    else if (shares.count == 2 && is_far(memory) && is_far(arithmetic))
        remark = ", so is bound by neither";
    if (shares.count)
        finding_add(context, "bound", "%s reaches %s%s.", subject_of(context),
                    strings_join(arena, shares, " and "), remark);
    if (!(memory.share.high >= near_share(memory)) && !(arithmetic.share.high >= NEAR))
        add_other_limits(context);
}

void find_bound(const struct finding_context *context) {
    const struct row *row = context->best;
    struct estimate time = stats_widen(row->time, context->margin);
    struct ceiling_use memory =
        ceiling_use_of(row, time, "memory", COLUMN_GB_PER_S, row->ceiling->gb_per_s);
    struct ceiling_use arithmetic =
        ceiling_use_of(row, time, "arithmetic", COLUMN_GFLOP_PER_S, row->ceiling->gflop_per_s);
    bool by_memory = is_bound_by(memory) && !may_be_cached(context, row);
    struct ceiling_use nearest =
        by_memory && !(arithmetic.share.value > memory.share.value && is_bound_by(arithmetic))
            ? memory
            : arithmetic;
    double overhead_us = launch_us(row, time);
    if (is_bound_by(nearest))
        finding_add(context, "bound", "%s is bound by %s: it reaches %s%s.", subject_of(context),
                    nearest.ceiling, describe_use(context->data->arena, nearest),
                    describe_copy(context->data->arena, nearest));
    else if (row->metrics[METRIC_FLOOR_US] >= WHOLLY * time.high)
        finding_add(context, "bound",
                    "%s is bound by launch: it takes hardly longer than an empty kernel.",
                    subject_of(context));
    else if (overhead_us >= MOSTLY * time.high)
        finding_add(context, "bound", "%s is bound by launch: that takes %s of its %s.",
                    subject_of(context), units_time(overhead_us).text, units_time(time.value).text);
    else
        add_shares(context, memory, arithmetic);
}
