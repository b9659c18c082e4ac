/* What enters the journal stands for good. So a result that tells of this machine's state, rather
 * than of its case, ends the run instead, and leaves the case for `resume`. */
#include "supervisor/stages.h"

/* Equal for rows that get the same timer, unless some call the host and so use its clock. */
static uint64_t timer_group(const struct results *results, const struct row *row) {
    uint64_t variant = value_hash(0, row->summary.parameters[PARAMETER_VARIANT]);
    return results_group(results, row, variant, "timer");
}

void consistency_recall_timers(struct supervisor *supervisor) {
    const struct results *results = supervisor->journal->results;
    EACH(row, results->rows)
        if (row->timer != TIMER_AUTO)
            hash_index_add(&supervisor->earlier_timers, timer_group(results, row), row->timer);
}

bool consistency_check_measurement(const struct supervisor *supervisor, const struct row *row,
                                   const struct measurement *measurement, struct error *error) {
    enum status status = measurement->status;
    if (status == STATUS_PENDING)
        return error_set(error, "case %s is left pending: %s", case_name(row->summary.id).text,
                         measurement->reason);
    if (!builds_check_files(supervisor, error))
        return false;
    size_t timer;
    if (!hash_index_find(&supervisor->earlier_timers,
                         timer_group(supervisor->journal->results, row), &timer))
        return true;
    timer = row->restarts.count ? row->timer : timer;
    bool is_comparable =
        row->restarts.count || (timer != TIMER_HOST && measurement->timer != TIMER_HOST);
    if (status_has_times(status) && is_comparable && measurement->timer != timer)
        return error_set(error, "the run began with the timer '%s', and would go on with '%s'",
                         timer_names[timer], timer_names[measurement->timer]);
    return !status_prevents_launch(status) || !row->restarts.count ||
           error_set(error, "case %s ran before, and cannot run here: %s",
                     case_name(row->summary.id).text, measurement->reason);
}
