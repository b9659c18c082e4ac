#include "report/compare/comparison.h"

#include <math.h>

#include "report/describe.h"
#include "results/csv.h"

const char *outcome_name(enum outcome outcome) {
    static const char *const names[] = {"broken", "fixed", "untimed", "only_old", "only_new"};
    return outcome < OUTCOME_BROKEN ? change_names[outcome] : names[outcome - OUTCOME_BROKEN];
}

static struct twin twin_of(const struct row *old, const struct row *new) {
    struct twin twin = {old, new, old ? OUTCOME_ONLY_OLD : OUTCOME_ONLY_NEW, {NAN, NAN, NAN}};
    if (!old || !new)
        return twin;
    if (status_has_times(old->status) && status_has_times(new->status)) {
        twin.ratio = stats_ratio(old->time, new->time);
        twin.outcome = (enum outcome)stats_change(twin.ratio);
    } else if (status_is_failure(new->status) && !status_is_failure(old->status)) {
        twin.outcome = OUTCOME_BROKEN;
    } else {
        bool is_fixed = status_is_failure(old->status) && status_has_times(new->status);
        twin.outcome = is_fixed ? OUTCOME_FIXED : OUTCOME_UNTIMED;
    }
    return twin;
}

struct value twin_setting(const struct comparison *comparison, const struct twin *twin,
                          const char *name) {
    return twin->new ? results_setting(&comparison->new->results, twin->new, name)
                     : results_setting(&comparison->old->results, twin->old, name);
}

/* A constant is part of a case's name too, so one that was changed is why cases do not pair up. */
static void find_axes(struct comparison *comparison, const struct sheet *sheet,
                      const struct sheet *other) {
    key_list axes = axes_varying(sheet, sheet->rows);
    bool all_pair = !comparison->counts[OUTCOME_ONLY_OLD] && !comparison->counts[OUTCOME_ONLY_NEW];
    const struct column *device = sheet_device_keys(sheet).items[1];
    EACH(column, sheet->columns) {
        const struct column *same = sheet_column(other, column->name);
        bool differs = false;
        if (!all_pair && same && column->measure == MEASURE_NONE && column != device &&
            !column_is_hidden(column)) {
            value_list ours = column_values(sheet, sheet->rows, column);
            value_list theirs = column_values(other, other->rows, same);
            differs = ours.count == 1 && theirs.count == 1 &&
                      !value_equal(ours.items[0], theirs.items[0]);
        }
        if (differs || keys_contain(axes, column))
            strings_add_once(comparison->arena, &comparison->axes, column->name);
    }
}

bool comparison_init(struct comparison *comparison, struct results_folder *old,
                     struct results_folder *new, struct error *error) {
    *comparison = (struct comparison){old, new, .arena = &new->arena};
    EACH(row, new->results.rows)
        LIST_ADD(&new->arena, comparison->twins,
                 twin_of(results_find(&old->results, row->summary.id), row));
    EACH(row, old->results.rows)
        if (!results_find(&new->results, row->summary.id))
            LIST_ADD(&new->arena, comparison->twins, twin_of(row, NULL));
    EACH(twin, comparison->twins) {
        comparison->counts[twin->outcome]++;
        if (twin->outcome < OUTCOME_BROKEN && twin->old->timer != twin->new->timer) {
            error_set(error, "case %s was timed with %s in %s and with %s in %s",
                      case_name(twin->new->summary.id).text, timer_names[twin->old->timer],
                      old->path, timer_names[twin->new->timer], new->path);
            return error_hint(error, "different timers cannot be compared; run both with the same, "
                                     "such as --set timer=events");
        }
    }
    find_axes(comparison, &new->sheet, &old->sheet);
    find_axes(comparison, &old->sheet, &new->sheet);
    return true;
}

size_t comparison_timed(const struct comparison *comparison) {
    size_t timed = 0;
    for (size_t change = 0; change < CHANGE_COUNT; change++)
        timed += comparison->counts[change];
    return timed;
}

static void print_estimate(FILE *stream, struct estimate estimate) {
    double numbers[] = {estimate.value, estimate.low, estimate.high};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        csv_cell(stream, false, csv_measured(value_number(isinf(numbers[i]) ? NAN : numbers[i])));
}

static void print_side(FILE *stream, const struct row *row) {
    csv_cell(stream, false, value_word(row ? status_names[row->status] : NULL));
    print_estimate(stream, row ? row->time : (struct estimate){NAN, NAN, NAN});
}

void comparison_print_csv(const struct comparison *comparison, FILE *stream) {
    static const char *const own[] = {
        "verdict",    "ratio",       "ratio_low",     "ratio_high",
        "old_status", "old_time_us", "old_ci_low_us", "old_ci_high_us",
        "new_status", "new_time_us", "new_ci_low_us", "new_ci_high_us",
    };
    const struct sheet *sheets[] = {&comparison->new->sheet, &comparison->old->sheet};
    string_list settings = {0};
    for (size_t i = 0; i < COUNT_OF(sheets); i++)
        EACH(column, sheets[i]->columns)
            if ((column->measure == MEASURE_NONE && !column_is_hidden(column)) ||
                strings_find(comparison->axes, column->name) >= 0)
                strings_add_once(comparison->arena, &settings, column->name);
    fputs("case", stream);
    EACH(name, settings) /* a user's name, such as `ratio`, gives way to these columns */
        csv_cell(stream, false,
                 value_word(strings_find(STRINGS(own), *name) < 0
                                ? *name
                                : arena_format(comparison->arena, "%s_setting", *name)));
    fprintf(stream, ",%s", strings_join(comparison->arena, STRINGS(own), ","));
    csv_end_line(stream);
    EACH(twin, comparison->twins) {
        fputs(case_name((twin->new ? twin->new : twin->old)->summary.id).text, stream);
        EACH(name, settings)
            csv_cell(stream, false, twin_setting(comparison, twin, *name));
        csv_cell(stream, false, value_word(outcome_name(twin->outcome)));
        print_estimate(stream, twin->ratio);
        print_side(stream, twin->old);
        print_side(stream, twin->new);
        csv_end_line(stream);
    }
}
