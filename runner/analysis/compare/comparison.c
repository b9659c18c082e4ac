#include "analysis/compare/comparison.h"

#include <math.h>
#include <string.h>

#include "analysis/dataset/axes.h"
#include "results/run_json.h"

const char *outcome_name(enum pair_outcome outcome) {
    static const char *const names[] = {"broken",  "lost",     "unverified", "fixed",
                                        "untimed", "only_old", "only_new"};
    return outcome < OUTCOME_BROKEN ? change_names[outcome] : names[outcome - OUTCOME_BROKEN];
}

bool pair_is_timed(const struct case_pair *pair) {
    return pair->old && pair->new &&status_has_times(pair->old->status) &&
           status_has_times(pair->new->status);
}

static bool is_verified(const struct row *row) {
    return row->status == STATUS_OK && !(row->warnings & WARNING_BIT(WARNING_LOOSE_TOLERANCE));
}

static enum pair_outcome untimed_outcome(enum status old, enum status new) {
    if (status_is_failure(new) && !status_is_failure(old))
        return OUTCOME_BROKEN;
    if (status_has_times(old) && new != STATUS_PENDING)
        return OUTCOME_LOST;
    return status_is_failure(old) && status_has_times(new) ? OUTCOME_FIXED : OUTCOME_UNTIMED;
}

static struct case_pair pair_of(const struct row *old, const struct row *new) {
    struct case_pair pair = {old, new, old ? OUTCOME_ONLY_OLD : OUTCOME_ONLY_NEW, {NAN, NAN, NAN}};
    if (pair_is_timed(&pair)) {
        bool lost_check = (old->status == STATUS_OK && new->status != STATUS_OK) ||
                          (is_verified(old) && !is_verified(new));
        pair.ratio = stats_ratio(old->time, new->time);
        pair.outcome =
            lost_check ? OUTCOME_UNVERIFIED : (enum pair_outcome)stats_change(pair.ratio);
    } else if (old && new) {
        pair.outcome = untimed_outcome(old->status, new->status);
    }
    return pair;
}

/* A hash that is equal for one variant's cases in one comparison group, in any run. If a variant's
 * axes read a device that is missing, one skipped row stands for all its cases. */
static uint64_t group_key(const struct results *results, const struct row *row) {
    if (!row_has_device(row))
        return row_target(row);
    uint64_t key = hash_number(row_target(row), row->summary.problem);
    key = value_hash(key, results_parameter(results, row, "cache"));
    return value_hash(key, results_parameter(results, row, "timer"));
}

/* Fills `positions`, unless it is NULL, with each group's position by its key. */
static group_list groups_of(const struct dataset *data, struct hash_index *positions) {
    uint64_t *keys = arena_new(data->arena, data->rows.count, sizeof *keys);
    for (size_t i = 0; i < data->rows.count; i++) {
        keys[i] = group_key(data->results, data->rows.items[i]);
        if (positions)
            hash_index_add(positions, keys[i], positions->count);
    }
    return rows_partition(data->arena, data->rows, keys);
}

static bool any_lacks_partner(row_list rows, const struct results *other) {
    return LIST_ANY(row, rows, !results_find(other, (*row)->summary.id));
}

static void pair_bests(struct comparison *comparison) {
    const struct results *old = &comparison->old->results, *new = &comparison->new->results;
    struct hash_index positions = {0};
    group_list befores = groups_of(&comparison->old->data, NULL);
    group_list afters = groups_of(&comparison->new->data, &positions);
    bool is_search = comparison->is_of_searches = old->search.strategy || new->search.strategy;
    /* The command lines may have chosen different cases, as a quick run of a few of them does. */
    bool may_be_subset =
        run_options_difference(&comparison->old->run.options, &comparison->new->run.options);
    EACH(before, befores) {
        const struct row *was = rows_least_costly(*before);
        size_t at;
        if (!status_has_times(was->status) ||
            !(hash_index_find(&positions, group_key(old, was), &at) ||
              hash_index_find(&positions, row_target(was), &at)))
            continue;
        const struct row *is = rows_least_costly(afters.items[at]);
        bool is_changed = any_lacks_partner(*before, new) &&
                          (!may_be_subset || any_lacks_partner(afters.items[at], old));
        if ((is_changed || is_search) && is->summary.id != was->summary.id)
            LIST_ADD(comparison->arena, comparison->bests, pair_of(was, is));
    }
    hash_index_release(&positions);
}

static const struct row *find_replacement(const struct comparison *comparison) {
    const struct results *old = &comparison->old->results, *new = &comparison->new->results;
    struct hash_index befores = {0}, afters = {0}, lost_problem = {0};
    EACH(row, new->rows)
        hash_index_insert(&afters, group_key(new, row));
    EACH(row, old->rows) {
        hash_index_insert(&befores, group_key(old, row));
        if (status_has_times(row->status) && !results_find(new, row->summary.id) &&
            !hash_index_has(&afters, group_key(old, row)))
            hash_index_insert(&lost_problem, row_target(row));
    }
    const struct row *found = LIST_FIND(row, new->rows,
                                        hash_index_has(&lost_problem, row_target(row)) &&
                                            !results_find(old, row->summary.id) &&
                                            !hash_index_has(&befores, group_key(new, row)));
    hash_index_release(&befores);
    hash_index_release(&afters);
    hash_index_release(&lost_problem);
    return found;
}

struct value pair_parameter(const struct comparison *comparison, const struct case_pair *pair,
                            const char *name) {
    return pair->new ? results_parameter(&comparison->new->results, pair->new, name)
                     : results_parameter(&comparison->old->results, pair->old, name);
}

/* Adds the axes, and any constant that differs between the runs and so keeps cases unpaired. */
static void find_axes(struct comparison *comparison, const struct dataset *data,
                      const struct dataset *other) {
    key_list axes = axes_varying(data, data->rows);
    bool all_pair = !comparison->counts[OUTCOME_ONLY_OLD] && !comparison->counts[OUTCOME_ONLY_NEW];
    const struct column *device = dataset_device_keys(data).items[1];
    EACH(column, data->columns) {
        const struct column *same = dataset_column(other, column->name);
        bool differs = false;
        if (!all_pair && same && column->id == COLUMN_NONE && column != device &&
            !column_is_hidden(column)) {
            value_list ours = column_values(data, data->rows, column);
            value_list theirs = column_values(other, other->rows, same);
            differs = ours.count == 1 && theirs.count == 1 &&
                      !value_equal(ours.items[0], theirs.items[0]);
        }
        if (differs || keys_contain(axes, column))
            strings_add_once(comparison->arena, &comparison->axes, column->name);
    }
}

static bool check_timers(const struct comparison *comparison, pair_list pairs,
                         struct error *error) {
    EACH(pair, pairs)
        if (pair_is_timed(pair) && pair->old->timer != pair->new->timer) {
            error_set(error, "case %s was timed with %s in %s and with %s in %s",
                      case_name(pair->new->summary.id).text, timer_names[pair->old->timer],
                      comparison->old->path, timer_names[pair->new->timer], comparison->new->path);
            return error_hint(error, "different timers cannot be compared; run both with the same, "
                                     "such as --set timer=events");
        }
    return true;
}

bool comparison_init(struct comparison *comparison, struct results_folder *old,
                     struct results_folder *new, struct error *error) {
    *comparison = (struct comparison){old, new, .arena = &new->arena};
    EACH(row, new->results.rows)
        LIST_ADD(&new->arena, comparison->pairs,
                 pair_of(results_find(&old->results, row->summary.id), row));
    EACH(row, old->results.rows)
        if (!results_find(&new->results, row->summary.id))
            LIST_ADD(&new->arena, comparison->pairs, pair_of(row, NULL));
    EACH(pair, comparison->pairs)
        comparison->counts[pair->outcome]++;
    pair_bests(comparison);
    comparison->replacement = find_replacement(comparison);
    find_axes(comparison, &new->data, &old->data);
    find_axes(comparison, &old->data, &new->data);
    return check_timers(comparison, comparison->pairs, error) &&
           check_timers(comparison, comparison->bests, error);
}

static struct estimate paired_ratio(const struct row *old, const struct row *new, double risk) {
    number_list ratios = {0};
    EACH(after, new->restarts) {
        const struct restart *before =
            LIST_FIND(each, old->restarts, each->number == after->number);
        if (before && before->is_counted && after->is_counted)
            LIST_ADD(NULL, ratios, after->median_us / before->median_us);
    }
    double tick = fmax(new->metrics[METRIC_TICK_US] / old->time.value, 0);
    struct estimate ratio = stats_median_within(ratios.items, ratios.count, tick, risk);
    free(ratios.items);
    return ratio;
}

static void pair_restarts(pair_list pairs, double risk) {
    EACH(pair, pairs)
        if (pair_is_timed(pair)) {
            pair->ratio = paired_ratio(pair->old, pair->new, risk);
            if (pair->outcome != OUTCOME_UNVERIFIED)
                pair->outcome = (enum pair_outcome)stats_change(pair->ratio);
        }
}

void comparison_pair_restarts(struct comparison *comparison, double risk) {
    size_t count =
        LIST_COUNT(pair, comparison->pairs, pair_is_timed(pair)) + comparison->bests.count;
    pair_restarts(comparison->pairs, risk / fmax((double)count, 1));
    pair_restarts(comparison->bests, risk / fmax((double)count, 1));
    comparison->is_rerun = true;
    memset(comparison->counts, 0, sizeof comparison->counts);
    EACH(pair, comparison->pairs)
        comparison->counts[pair->outcome]++;
}
