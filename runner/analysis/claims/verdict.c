#include "analysis/claims/verdict.h"

#include <math.h>

#include "analysis/findings/axis_curve.h"

const char *const verdict_names[] = {"holds", "fails", "inconclusive", "not run"};

enum verdict verdict_of_all(const size_t counts[VERDICT_COUNT]) {
    return counts[VERDICT_FAILS]          ? VERDICT_FAILS
           : counts[VERDICT_INCONCLUSIVE] ? VERDICT_INCONCLUSIVE
           : counts[VERDICT_HOLDS]        ? VERDICT_HOLDS
                                          : VERDICT_NOT_RUN;
}

bool required_read(const struct node *node, bool *is_required, struct error *error) {
    *is_required = true;
    return node_boolean(node_get(node, "required"), is_required, error);
}

const char *time_doubt(struct estimate time) {
    return isnan(time.low) ? "one restart gives no interval" : NULL;
}

struct pick pick_fastest(struct arena *arena, row_list rows) {
    struct pick pick = {.candidates = rows_timed(arena, rows), .time = {NAN, NAN, NAN}};
    pick.row = rows_fastest(pick.candidates);
    if (!pick.row)
        return pick;
    bool is_confirmed = pick.row->confirmation_count > 0;
    pick.time = is_confirmed ? pick.row->confirmed_time : pick.row->time;
    pick.doubt = time_doubt(pick.time);
    if (pick.candidates.count > 1 && !is_confirmed)
        pick.doubt = "the fastest case was not measured afresh";
    if (rows_are_unfinished(rows))
        pick.doubt = "some cases are not measured yet";
    EACH(row, pick.candidates)
        if (*row != pick.row && estimate_low((*row)->time) <= estimate_high(pick.time))
            LIST_ADD(arena, pick.ties, *row);
    return pick;
}

struct pick pick_knee(const struct dataset *data, row_list rows, const struct column *axis) {
    struct knee knee = knee_find(data, rows, axis);
    if (knee.curve.count < KNEE_MIN_POINTS)
        return (struct pick){0};
    struct pick pick = {.doubt = time_doubt(knee.curve.items[0].row->time)};
    if (dataset_is_sample(data, rows))
        pick.doubt = "not every case is measured";
    if (!knee.at) {
        pick.doubt = pick.doubt
                         ? pick.doubt
                         : arena_format(data->arena, "no knee is shown along %s", axis->name);
        return pick;
    }
    pick.row = knee.at->row;
    pick.time = pick.row->time;
    for (const struct curve_point *point = knee.earliest; point < knee.risen; point++)
        if (point != knee.at)
            LIST_ADD(data->arena, pick.ties, point->row);
    return pick;
}

void claim_results_add_pick(struct arena *arena, struct claim_results *claims,
                            const struct pick *pick) {
    if (pick->candidates.count > 1)
        LIST_ADD(arena, claims->picks, pick->row);
}

const char *rows_why_untimed(struct arena *arena, row_list rows) {
    const struct row *row = rows_fastest(rows);
    if (!row)
        return "no case matches";
    return arena_format(arena, "%s: %s", status_names[row->status], row->reason ? row->reason : "");
}
