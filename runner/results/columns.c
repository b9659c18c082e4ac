#include "results/columns.h"

#include <math.h>

const struct measure_info measures[] = {
    {"case", "", "a hash of the variant, backend, constants and axis values"},
    {"status", "", "whether the case has times, and if not, why"},
    {"reason", "", "the cause of a status without times, or of a reference that verifies nothing"},
    {"time_us", "us", "the median of the restarts' medians"},
    {"ci_low_us", "us", "the low end of the 95% interval"},
    {"ci_high_us", "us", "the high end of the 95% interval"},
    {"min_us", "us", "the fastest sample"},
    {"samples", "", "the number of samples"},
    {"restarts", "", "the number of processes that measured the case"},
    {"best", "", "1 where no rival is shown to be faster"},
    {"gb_per_s", "GB/s", "declared bytes over time"},
    {"gflop_per_s", "GFLOP/s", "declared operations over time"},
    {"items_per_s", "items/s", "declared items over time"},
    {"compile_ms", "ms", "the time to compile the kernel, or fetch it from the cache, and load it"},
    {"upload_ms", "ms", "the time to copy the inputs to the device"},
    {"download_ms", "ms", "the time to copy the outputs from the device"},
    {"registers", "", "registers for each thread"},
    {"shared_bytes", "bytes", "shared memory for each block"},
    {"local_bytes", "bytes", "private memory for each thread"},
    {"occupancy", "", "resident warps over the most that the device allows"},
    {"max_error", "", "the largest absolute difference from the reference"},
    {"timer", "", "what took the times"},
    {"warnings", "", "reasons to doubt the time, with spaces between"},
    {"spilled_bytes", "bytes", "stored by each thread's code for lack of registers"},
    {"occupancy_bound", "",
     "what keeps occupancy from being higher: warps, registers, shared or blocks"},
    {"waves", "", "the launch's blocks over those that the device holds at once"},
    {"kernel_max_block", "",
     "the most threads in a block, as the driver states it for this kernel"},
    {"block_multiple", "", "what the driver would have a block's size be a multiple of"},
    {"memory_share", "", "gb_per_s over the device's measured memory ceiling"},
    {"arithmetic_share", "", "gflop_per_s over the device's measured arithmetic ceiling"},
    {"compared_share", "", "the share of the outputs' elements that a reference or check judged"},
};

static bool is_shadowed(const struct results *results, const char *name) {
    EACH(setting, results->settings)
        if (string_equal(setting->name, name))
            return true;
    return false;
}

column_list columns_of(struct arena *arena, const struct results *results) {
    column_list columns = {0};
    const struct setting *timer = NULL;
    LIST_ADD(arena, columns, (struct column){measures[MEASURE_CASE].name, MEASURE_CASE, NULL});
    EACH(setting, results->settings) {
        if (string_equal(setting->name, measures[MEASURE_TIMER].name))
            timer = setting;
        else
            LIST_ADD(arena, columns, (struct column){setting->name, MEASURE_NONE, setting});
    }
    for (enum measure measure = MEASURE_CASE + 1; measure < MEASURE_COUNT; measure++)
        if (measure < MEASURE_FIRST_ADDED || !is_shadowed(results, measures[measure].name))
            LIST_ADD(arena, columns,
                     (struct column){measures[measure].name, measure,
                                     measure == MEASURE_TIMER ? timer : NULL});
    EACH(name, results->observed)
        LIST_ADD(arena, columns, (struct column){*name, MEASURE_OBSERVED, NULL});
    return columns;
}

bool column_is_hidden(const struct column *column) {
    return column->measure == MEASURE_NONE && column->setting->is_hidden;
}

double measure_at(enum measure measure, const struct row *row, double time_us) {
    switch (measure) {
    case MEASURE_GB_PER_S: return row->summary.work[WORK_BYTES] / time_us / 1e3;
    case MEASURE_GFLOP_PER_S: return row->summary.work[WORK_FLOPS] / time_us / 1e3;
    case MEASURE_ITEMS_PER_S: return row->summary.work[WORK_ITEMS] / time_us * 1e6;
    case MEASURE_MEMORY_SHARE:
        return measure_at(MEASURE_GB_PER_S, row, time_us) / row->ceiling->gb_per_s;
    case MEASURE_ARITHMETIC_SHARE:
        return measure_at(MEASURE_GFLOP_PER_S, row, time_us) / row->ceiling->gflop_per_s;
    default: return time_us;
    }
}

double measure_shown_at(enum measure measure, const struct row *row, double time_us) {
    double number = measure_at(measure, row, time_us);
    if (measure != MEASURE_MEMORY_SHARE && measure != MEASURE_ARITHMETIC_SHARE)
        return number;
    return measure_at(measure, row, row->time.value) > AT_CEILING ? NAN : number > 1 ? 1 : number;
}

static double number_in(const struct row *row, enum measure measure) {
    _Static_assert(MEASURE_MAX_ERROR - MEASURE_COMPILE == FACT_MAX_ERROR - FACT_COMPILE_MS &&
                       MEASURE_BLOCK_MULTIPLE - MEASURE_SPILLED ==
                           FACT_BLOCK_MULTIPLE - FACT_SPILLED_BYTES,
                   "these measures are the facts, in order");
    if (measure >= MEASURE_COMPILE && measure <= MEASURE_MAX_ERROR)
        return row->facts[FACT_COMPILE_MS + (measure - MEASURE_COMPILE)];
    if (measure >= MEASURE_SPILLED && measure <= MEASURE_BLOCK_MULTIPLE)
        return row->facts[FACT_SPILLED_BYTES + (measure - MEASURE_SPILLED)];
    if (!status_has_times(row->status))
        return NAN;
    switch (measure) {
    case MEASURE_CI_LOW: return row->time.low;
    case MEASURE_CI_HIGH: return row->time.high;
    case MEASURE_MIN: return row->min_us;
    case MEASURE_SAMPLES: return row->sample_count;
    case MEASURE_RESTARTS: return row->restart_count;
    case MEASURE_BEST: return row->is_best;
    case MEASURE_COMPARED_SHARE: return row->facts[FACT_COMPARED_SHARE];
    default: return measure_shown_at(measure, row, row->time.value);
    }
}

static struct value bound_in(const struct row *row) {
    double bound = row->facts[FACT_OCCUPANCY_BOUND];
    return value_word(bound >= 0 && bound < BOUND_COUNT ? bound_names[(int)bound] : NULL);
}

static double reading_in(const struct results *results, const struct row *row, const char *name) {
    return row->readings && status_has_times(row->status)
               ? row->readings[strings_find(results->observed, name)]
               : NAN;
}

struct value column_cell(struct arena *arena, const struct results *results, const struct row *row,
                         const struct column *column) {
    if (column->measure == MEASURE_TIMER && row->timer != TIMER_AUTO)
        return value_word(timer_names[row->timer]);
    /* An unmeasured case shows the timer that it asked for only where that tells it from another.
     */
    if (column->setting && (column->measure == MEASURE_NONE || column->setting->axis))
        return row->summary.settings[column->setting - results->settings.items];
    switch (column->measure) {
    case MEASURE_CASE: return value_word(arena_string(arena, case_name(row->summary.id).text));
    case MEASURE_STATUS: return value_word(status_names[row->status]);
    case MEASURE_REASON: return value_word(row->reason);
    case MEASURE_TIMER: return value_word(NULL);
    case MEASURE_WARNINGS:
        return value_word(row->warnings ? warnings_string(arena, row->warnings) : NULL);
    case MEASURE_OCCUPANCY_BOUND: return bound_in(row);
    case MEASURE_OBSERVED: return value_number(reading_in(results, row, column->name));
    default: return value_number(number_in(row, column->measure));
    }
}
