#include "report/claim/verdict.h"

#include <math.h>

#include "report/describe.h"

const char *const verdict_names[] = {"holds", "fails", "inconclusive", "not run"};

enum verdict verdict_of_all(const size_t counts[VERDICT_COUNT]) {
    return counts[VERDICT_FAILS]          ? VERDICT_FAILS
           : counts[VERDICT_INCONCLUSIVE] ? VERDICT_INCONCLUSIVE
           : counts[VERDICT_HOLDS]        ? VERDICT_HOLDS
                                          : VERDICT_NOT_RUN;
}

bool required_read(const struct node *node, bool *is_required, struct error *error) {
    static const char *const answers[] = {"false", "true"};
    const struct node *required = node_get(node, "required");
    int choice = 1;
    bool ok = !required || node_choice(required, STRINGS(answers), "answer", &choice, error);
    *is_required = choice;
    return ok;
}

const char *time_doubt(struct estimate time) {
    return isnan(time.low) ? "one restart gives no interval" : NULL;
}

struct pick pick_fastest(struct arena *arena, row_list rows) {
    struct pick pick = {.candidates = rows_where(arena, rows, status_has_times),
                        .time = {NAN, NAN, NAN}};
    pick.row = rows_fastest(pick.candidates);
    if (!pick.row)
        return pick;
    bool is_confirmed = pick.row->confirmation_count > 0;
    pick.time = is_confirmed ? pick.row->confirmed_time : pick.row->time;
    pick.doubt = time_doubt(pick.time);
    if (pick.candidates.count > 1 && !is_confirmed)
        pick.doubt = "the fastest case was not measured afresh";
    EACH(row, rows)
        if ((*row)->status == STATUS_PENDING)
            pick.doubt = "some cases are not measured yet";
    return pick;
}

void findings_add_pick(struct arena *arena, struct findings *findings, const struct pick *pick) {
    if (pick->candidates.count > 1)
        LIST_ADD(arena, findings->picks, pick->row);
}

const char *rows_excuse(struct arena *arena, row_list rows) {
    const struct row *row = rows_fastest(rows);
    if (!row)
        return "no case matches";
    return arena_format(arena, "%s: %s", status_names[row->status], row->reason ? row->reason : "");
}

const char *group_name(const struct sheet *sheet, row_list group, key_list keys) {
    key_list devices = sheet_device_keys(sheet), shown = {0};
    const struct column *backend = devices.items[0], *device = devices.items[1];
    devices.count = 1;
    EACH(key, keys)
        if (*key != device || !keys_contain(keys, backend) ||
            !keys_determine(sheet, sheet->rows, devices, device))
            LIST_ADD(sheet->arena, shown, *key);
    return describe_row(sheet, group.items[0], shown);
}
