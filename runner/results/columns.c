#include "results/columns.h"

#include <math.h>

static bool is_shadowed(const struct results *results, const char *name) {
    return LIST_ANY(parameter, results->parameters, string_equal(parameter->name, name));
}

column_list columns_of(struct arena *arena, const struct results *results) {
    column_list columns = {0};
    const struct parameter_column *timer = NULL;
    LIST_ADD(arena, columns, (struct column){column_infos[COLUMN_CASE].name, COLUMN_CASE, NULL});
    EACH(parameter, results->parameters) {
        if (string_equal(parameter->name, column_infos[COLUMN_TIMER].name))
            timer = parameter;
        else
            LIST_ADD(arena, columns, (struct column){parameter->name, COLUMN_NONE, parameter});
    }
    for (enum column_id id = COLUMN_CASE + 1;
         id < (results->has_baseline ? COLUMN_COUNT : COLUMN_SPEEDUP); id++)
        if (id < COLUMN_FIRST_ADDED || !is_shadowed(results, column_infos[id].name))
            LIST_ADD(arena, columns,
                     (struct column){column_infos[id].name, id, id == COLUMN_TIMER ? timer : NULL});
    EACH(name, results->observed)
        LIST_ADD(arena, columns, (struct column){*name, COLUMN_OBSERVED, NULL});
    return columns;
}

bool column_is_hidden(const struct column *column) {
    return column->id == COLUMN_NONE && column->parameter->is_hidden;
}

/* As the case's time moves to one end of its interval, the baseline's moves to the other end of its
 * own. The speed-up's interval so covers the errors of both. */
static double speedup_at(const struct row *row, double time_us) {
    if (!row->baseline || row->baseline->summary.parameters == row->summary.parameters)
        return row->baseline ? 1 : NAN;
    struct estimate own = row->time, base = row->baseline_time;
    if (time_us == own.value)
        return base.value / time_us;
    bool is_slower = time_us > own.value;
    double share = fmin((time_us - own.value) / ((is_slower ? own.high : own.low) - own.value), 1);
    return (base.value + share * ((is_slower ? base.low : base.high) - base.value)) / time_us;
}

double column_value(enum column_id id, const struct row *row, double time_us) {
    switch (id) {
    case COLUMN_GB_PER_S: return row->summary.work[WORK_BYTES] / time_us / 1e3;
    case COLUMN_GFLOP_PER_S: return row->summary.work[WORK_FLOPS] / time_us / 1e3;
    case COLUMN_ITEMS_PER_S: return row->summary.work[WORK_ITEMS] / time_us * 1e6;
    case COLUMN_MEMORY_SHARE:
        return column_value(COLUMN_GB_PER_S, row, time_us) / row->ceiling->gb_per_s;
    case COLUMN_ARITHMETIC_SHARE:
        return column_value(COLUMN_GFLOP_PER_S, row, time_us) / row->ceiling->gflop_per_s;
    case COLUMN_SPEEDUP: return speedup_at(row, time_us);
    default: return time_us;
    }
}

double column_shown_value(enum column_id id, const struct row *row, double time_us) {
    double number = column_value(id, row, time_us);
    if (id != COLUMN_MEMORY_SHARE && id != COLUMN_ARITHMETIC_SHARE)
        return number;
    return column_value(id, row, row->time.value) > AT_CEILING ? NAN : number > 1 ? 1 : number;
}

double column_number(enum column_id id, const struct row *row) {
    switch (id) {
    case COLUMN_COMPILE: return row->metrics[METRIC_COMPILE_MS];
    case COLUMN_PIPELINE: return row->metrics[METRIC_PIPELINE_MS];
    case COLUMN_UPLOAD: return row->metrics[METRIC_UPLOAD_MS];
    case COLUMN_DOWNLOAD: return row->metrics[METRIC_DOWNLOAD_MS];
    case COLUMN_REGISTERS: return row->metrics[METRIC_REGISTERS];
    case COLUMN_SHARED: return row->metrics[METRIC_SHARED_BYTES];
    case COLUMN_LOCAL: return row->metrics[METRIC_LOCAL_BYTES];
    case COLUMN_OCCUPANCY: return row->metrics[METRIC_OCCUPANCY];
    case COLUMN_MAX_ERROR: return row->metrics[METRIC_MAX_ERROR];
    case COLUMN_SPILLED: return row->metrics[METRIC_SPILLED_BYTES];
    case COLUMN_OCCUPANCY_BOUND: return row->metrics[METRIC_OCCUPANCY_BOUND];
    case COLUMN_WAVES: return row->metrics[METRIC_WAVES];
    case COLUMN_KERNEL_MAX_BLOCK: return row->metrics[METRIC_KERNEL_MAX_BLOCK];
    case COLUMN_BLOCK_MULTIPLE: return row->metrics[METRIC_BLOCK_MULTIPLE];
    default: break;
    }
    if (!status_has_times(row->status))
        return NAN;
    switch (id) {
    case COLUMN_CI_LOW: return row->time.low;
    case COLUMN_CI_HIGH: return row->time.high;
    case COLUMN_MIN: return row->min_us;
    case COLUMN_SAMPLES: return row->sample_count;
    case COLUMN_RESTARTS: return row->restart_count;
    case COLUMN_BEST: return row->is_best;
    case COLUMN_WINNER: return row->summary.coordinates ? (double)row->is_winner : NAN;
    case COLUMN_SPEEDUP_LOW: return speedup_at(row, row->time.high);
    case COLUMN_SPEEDUP_HIGH:
        return row->time.low > 0 || row->baseline == row ? speedup_at(row, row->time.low) : NAN;
    case COLUMN_COMPARED_SHARE: return row->metrics[METRIC_COMPARED_SHARE];
    default: return column_shown_value(id, row, row->time.value);
    }
}

static struct value bound_in(const struct row *row) {
    double bound = row->metrics[METRIC_OCCUPANCY_BOUND];
    return value_word(bound >= 0 && bound < BOUND_COUNT ? bound_names[(int)bound] : NULL);
}

static struct value stage_in(const struct row *row) {
    const struct restart *counted = LIST_FIND(restart, row->restarts, restart->is_counted);
    return value_word(counted && row->summary.coordinates && status_has_times(row->status)
                          ? stage_names[counted->stage]
                          : NULL);
}

static double reading_in(const struct results *results, const struct row *row, const char *name) {
    const double *readings = row_readings(row, STAGE_CONFIRMATION);
    return readings && status_has_times(row->status)
               ? readings[strings_find(results->observed, name)]
               : NAN;
}

struct value column_cell(struct arena *arena, const struct results *results, const struct row *row,
                         const struct column *column) {
    if (column->id == COLUMN_TIMER && row->timer != TIMER_AUTO)
        return value_word(timer_names[row->timer]);
    /* A case that was not measured shows the timer that it asked for only if `timer` is an axis. */
    if (column->parameter && (column->id == COLUMN_NONE || column->parameter->axis))
        return row->summary.parameters[column->parameter - results->parameters.items];
    switch (column->id) {
    case COLUMN_CASE: return value_word(arena_string(arena, case_name(row->summary.id).text));
    case COLUMN_PROBLEM:
        return value_word(
            row_has_device(row) ? arena_string(arena, case_name(row->summary.problem).text) : NULL);
    case COLUMN_STAGE: return stage_in(row);
    case COLUMN_BASELINE_CASE:
        return value_word(
            row->baseline ? arena_string(arena, case_name(row->baseline->summary.id).text) : NULL);
    case COLUMN_STATUS: return value_word(status_names[row->status]);
    case COLUMN_REASON: return value_word(row->reason);
    case COLUMN_TIMER: return value_word(NULL);
    case COLUMN_WARNINGS:
        return value_word(row->warnings ? warnings_string(arena, row->warnings) : NULL);
    case COLUMN_OCCUPANCY_BOUND: return bound_in(row);
    case COLUMN_OBSERVED: return value_number(reading_in(results, row, column->name));
    default: return value_number(column_number(column->id, row));
    }
}
