#include "analysis/compare/gate.h"

#include <math.h>

#include "analysis/dataset/describe.h"

/* A ratio this many times the limit does not pass just because its interval is wide. */
static const double FAR_BEYOND = 2;

struct gate_counts {
    size_t slower, tested, without_interval, too_noisy;
    size_t outcomes[OUTCOME_COUNT];
};

/* A search times most cases once, and is judged by its winners. */
static bool is_tested(const struct case_pair *pair) {
    return pair_is_timed(pair) && !row_is_screened(pair->old) && !row_is_screened(pair->new);
}

static bool is_skipped(const struct case_pair *pair) {
    return pair->new && pair->new->status == STATUS_SKIPPED;
}

/* Two searches try different cases, so a winner's partner is the other run's winner. */
static bool lacks_partner(const struct comparison *comparison, const struct case_pair *pair) {
    const struct row *timed =
        pair->new &&status_has_times(pair->new->status) ? pair->new : pair->old;
    if (pair_is_timed(pair) || !timed || !status_has_times(timed->status))
        return false;
    return !(comparison->is_of_searches &&
             ((timed->summary.coordinates && !timed->is_winner) ||
              LIST_ANY(best, comparison->bests, best->old == timed || best->new == timed)));
}

bool gate_fails_pair(const struct comparison *comparison, const struct gate *gate,
                     const struct case_pair *pair) {
    bool is_slower =
        gate->has_limit ? pair->ratio.low > 1 + gate->allowed : (int)pair->outcome == CHANGE_SLOWER;
    return (is_tested(pair) && is_slower) || pair->outcome == OUTCOME_BROKEN ||
           pair->outcome == OUTCOME_LOST || pair->outcome == OUTCOME_UNVERIFIED ||
           (gate->is_strict && (is_skipped(pair) || lacks_partner(comparison, pair)));
}

bool gate_is_undecided(const struct gate *gate, const struct case_pair *pair) {
    double limit = 1 + gate->allowed;
    return pair_is_timed(pair) &&
           (gate->has_limit ? !(pair->ratio.low > limit || pair->ratio.high <= limit)
                            : (int)pair->outcome == CHANGE_INCONCLUSIVE);
}

static void count_pairs(pair_list pairs, double limit, struct gate_counts *counts) {
    EACH(pair, pairs) {
        counts->outcomes[pair->outcome]++;
        if (!is_tested(pair))
            continue;
        if (isnan(pair->ratio.low)) {
            counts->without_interval++;
            continue;
        }
        counts->tested++;
        counts->slower += pair->ratio.low > limit;
        counts->too_noisy += pair->ratio.value > FAR_BEYOND * limit;
    }
}

static void add_count(struct arena *arena, string_list *faults, size_t count, const char *what) {
    if (count)
        strings_format(arena, faults, "%s %s", describe_count(arena, count, "case"), what);
}

static bool check_nothing_is_worse(struct arena *arena, const struct gate_counts *counts,
                                   double allowed, struct error *error) {
    string_list faults = {0};
    add_count(arena, &faults, counts->slower,
              arena_format(arena, "slower by more than %g%%", 100 * allowed));
    add_count(arena, &faults, counts->outcomes[OUTCOME_BROKEN], "broken");
    add_count(arena, &faults, counts->outcomes[OUTCOME_LOST], "no longer timed");
    add_count(arena, &faults, counts->outcomes[OUTCOME_UNVERIFIED], "no longer verified");
    return !faults.count || error_set(error, "%s", strings_join(arena, faults, ", "));
}

static bool check_strictly(const struct comparison *comparison, struct error *error) {
    string_list faults = {0};
    add_count(comparison->arena, &faults, LIST_COUNT(pair, comparison->pairs, is_skipped(pair)),
              "skipped");
    add_count(comparison->arena, &faults,
              LIST_COUNT(pair, comparison->pairs, lacks_partner(comparison, pair)),
              "timed without a partner");
    return !faults.count ||
           error_set(error, "--strict: %s", strings_join(comparison->arena, faults, ", "));
}

static bool check_finished(const struct results_folder *folder, struct error *error) {
    if (!folder->data.is_unfinished)
        return true;
    error_set(error, "a gate needs whole runs, and %s is unfinished", folder->path);
    return error_hint(error, "finish it with 'ksweep resume %s'", folder->path);
}

static bool check_intervals(struct arena *arena, const struct gate_counts *counts,
                            struct error *error) {
    if (!counts->tested) {
        error_set(error, "--fail-slower needs intervals, and no case has one in both runs");
        return error_hint(error, "run the same cases on both sides, with two restarts or more");
    }
    string_list faults = {0};
    add_count(arena, &faults, counts->without_interval, "without an interval");
    add_count(arena, &faults, counts->too_noisy, "far slower, but with too wide an interval");
    if (!faults.count)
        return true;
    error_set(error, "--fail-slower cannot judge %s", strings_join(arena, faults, ", or "));
    return error_hint(error, "run both sides with more restarts");
}

static void add_variants(pair_list pairs, struct hash_index *variants) {
    EACH(pair, pairs)
        if (pair->old && pair->new &&status_has_times(pair->old->status))
            hash_index_insert(variants, row_target(pair->new));
}

/* A variant with times in both runs must have been compared somewhere. */
static bool check_variants(const struct comparison *comparison, struct error *error) {
    const struct dataset *data = &comparison->new->data;
    struct hash_index compared = {0}, timed_before = {0};
    add_variants(comparison->pairs, &compared);
    add_variants(comparison->bests, &compared);
    EACH(row, comparison->old->results.rows)
        if (status_has_times(row->status))
            hash_index_insert(&timed_before, row_target(row));
    const struct row *unmatched = NULL;
    EACH(row, data->rows)
        if (hash_index_has(&timed_before, row_target(*row)) &&
            !hash_index_has(&compared, row_target(*row)))
            unmatched = *row;
    hash_index_release(&compared);
    hash_index_release(&timed_before);
    if (!unmatched)
        return true;
    key_list keys = dataset_variant_key(data);
    LIST_ADD(data->arena, keys, dataset_device_keys(data).items[0]);
    error_set(error, "--fail-slower cannot judge %s: its two runs have no problem in common",
              describe_row(data, unmatched, keys));
    return error_hint(error, "run the same sizes, reference, cache and timer on both sides");
}

/* A changed size leaves its cases without partners, however slow they have become. */
static bool check_problems(const struct comparison *comparison, struct error *error) {
    if (!comparison->replacement)
        return true;
    error_set(error, "--fail-slower cannot judge case %s: its problem replaces one of the old run",
              case_name(comparison->replacement->summary.id).text);
    return error_hint(error, "run the same sizes on both sides; adding or removing one is fine");
}

static bool check_has_times(const struct comparison *comparison, struct error *error) {
    if (LIST_ANY(pair, comparison->pairs, pair_is_timed(pair)) ||
        (comparison->is_of_searches && LIST_ANY(pair, comparison->bests, pair_is_timed(pair))))
        return true;
    error_set(error, "no case has times in both runs");
    return error_hint(error, "cases pair up by variant, backend, constants and axis values");
}

enum exit_status gate_judge(const struct comparison *comparison, const struct gate *gate,
                            struct error *error) {
    struct gate_counts counts = {0};
    double limit = gate->has_limit ? 1 + gate->allowed : INFINITY;
    count_pairs(comparison->pairs, limit, &counts);
    count_pairs(comparison->bests, limit, &counts);
    if (((gate->has_limit || gate->is_strict) &&
         !check_nothing_is_worse(comparison->arena, &counts, gate->allowed, error)) ||
        (gate->is_strict && !check_strictly(comparison, error)))
        return EXIT_CASE_FAILED;
    if ((gate->has_limit || gate->is_strict) &&
        !(check_finished(comparison->new, error) && check_finished(comparison->old, error)))
        return EXIT_NOTHING_MEASURED;
    if (!gate->has_limit)
        return check_has_times(comparison, error) ? EXIT_OK : EXIT_NOTHING_MEASURED;
    bool has_evidence = check_intervals(comparison->arena, &counts, error) &&
                        check_variants(comparison, error) && check_problems(comparison, error);
    return has_evidence ? EXIT_OK : EXIT_NOTHING_MEASURED;
}
