/* Where a row stands on its way from a search's screening to a confirmation. */
#include <math.h>
#include <stdlib.h>

#include "results/results.h"

enum stage row_stage(const struct row *row) {
    return row->is_selected                                ? STAGE_CONFIRMATION
           : row->summary.coordinates && !row->is_finalist ? STAGE_SCREENING
                                                           : STAGE_MEASURING;
}

unsigned row_restarts_in_stage(const struct row *row) {
    unsigned count = 0;
    EACH(restart, row->restarts)
        count += restart->stage == row_stage(row);
    return count;
}

bool row_is_screened(const struct row *row) {
    return row->summary.coordinates && row->restarts.count <= 1;
}

bool row_remembers_inputs(const struct row *row) {
    EACH(restart, row->restarts)
        if (restart->warnings & WARNING_BIT(WARNING_REMEMBERS_INPUTS))
            return true;
    return false;
}

bool row_awaits_readings(const struct results *results, const struct row *row) {
    return results->observed.count && !row->readings && status_has_times(row->status) &&
           row->summary.shard_role == SHARD_ROLE_OWN && !row_is_screened(row);
}

int rows_rank(const struct row *a, const struct row *b) {
    if (a->is_finalist != b->is_finalist)
        return b->is_finalist - a->is_finalist;
    /* As floats, so that the journal's rounding cannot turn a tie into a win. */
    float x = (float)a->rank_us, y = (float)b->rank_us;
    return x < y ? -1 : x > y ? 1 : (a > b) - (a < b);
}

bool row_competes(const struct row *row) {
    return !row_is_screened(row) && !(row->warnings & WARNING_BIT(WARNING_OUTPUTS_DIFFER));
}

static bool is_own_and_timed(const struct row *row) {
    return row->summary.shard_role == SHARD_ROLE_OWN && status_has_times(row->status);
}

/* A shard takes the best of its own cases: a faster one of another shard may yet be found wrong. */
index_list results_to_sanitize(const struct results *results, enum sanitizing sanitizing) {
    index_list due = {0};
    if (sanitizing == SANITIZE_NONE)
        return due;
    struct hash_index groups = {0};
    double *least_high = memory_new(results->rows.count, sizeof *least_high);
    for (size_t i = 0; i < results->rows.count; i++) {
        const struct row *row = &results->rows.items[i];
        size_t first = hash_index_add(&groups, row->comparison_group, i);
        least_high[i] = INFINITY;
        if (is_own_and_timed(row) && row_competes(row))
            least_high[first] = fmin(least_high[first], estimate_high(row->time));
    }
    EACH(row, results->rows) {
        bool is_best =
            (row->is_selected && row->summary.coordinates) ||
            (row_competes(row) &&
             stats_is_best(row->time,
                           least_high[hash_index_add(&groups, row->comparison_group, 0)]));
        if (is_own_and_timed(row) && !row->is_sanitized && (is_best || sanitizing == SANITIZE_ALL))
            LIST_ADD(NULL, due, (size_t)(row - results->rows.items));
    }
    free(least_high);
    hash_index_release(&groups);
    return due;
}

bool results_are_unfinished(const struct results *results, unsigned restarts,
                            enum sanitizing sanitizing) {
    bool has_times = false, has_winner = false;
    EACH(row, results->rows) {
        bool is_timed = status_has_times(row->status);
        unsigned due = row_stage(row) == STAGE_SCREENING ? 1 : restarts;
        if (row->summary.shard_role == SHARD_ROLE_OWN &&
            (row->status == STATUS_PENDING || (is_timed && row_restarts_in_stage(row) < due) ||
             row_awaits_readings(results, row)))
            return true;
        has_times |= is_timed;
        has_winner |= is_timed && row->is_selected;
    }
    index_list unsanitized = results_to_sanitize(results, sanitizing);
    free(unsanitized.items);
    return unsanitized.count || (results->search.strategy && has_times && !has_winner);
}
