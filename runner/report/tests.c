#include "report/tests.h"

#include <math.h>

#include "analysis/dataset/describe.h"

static const char *test_name(const struct dataset *data, const struct row *row, key_list axes) {
    const char *settings = describe_row(data, row, axes);
    return arena_format(data->arena, "%s%s(%s)", settings, *settings ? " " : "",
                        row_name(row->summary.id).text);
}

static const char *describe_outcome(struct arena *arena, const struct row *row) {
    if (!row)
        return "no such case";
    const char *interval = describe_interval(arena, row->time), *status = status_names[row->status];
    if (!status_has_times(row->status))
        return arena_format(arena, "%s: %s", status, row->reason ? row->reason : "");
    return arena_format(arena, "%s: %s (%s)", status,
                        describe_measure(arena, COLUMN_TIME, row->time.value),
                        *interval ? interval : "no interval");
}

void tests_add_cases(const struct dataset *data, const struct analysis *analysis,
                     struct suite *suite) {
    if (!suite->junit_path)
        return;
    key_list axes = axes_varying(data, data->rows);
    EACH(each, data->rows) {
        const struct row *row = *each;
        bool has_run = status_has_times(row->status) || status_is_failure(row->status);
        suite_add_test(suite, (struct junit_test){"cases", test_name(data, row, axes),
                                                  analysis_case_fails(analysis, data->results, row)
                                                      ? JUNIT_FAILURE
                                                  : has_run ? JUNIT_PASSED
                                                            : JUNIT_SKIPPED,
                                                  describe_outcome(data->arena, row),
                                                  fmax(row->time.value / 1e6, 0)});
    }
}

void tests_add_claims(const struct analysis *analysis, struct suite *suite) {
    struct arena arena = {0};
    EACH(claim, analysis->claims.all)
        EACH(group, claim->groups) {
            enum junit_outcome outcome = analysis_claim_fails(analysis, claim, group->verdict)
                                             ? JUNIT_FAILURE
                                         : group->verdict == VERDICT_HOLDS ? JUNIT_PASSED
                                                                           : JUNIT_SKIPPED;
            const char *name = *group->name
                                   ? arena_format(&arena, "%s (%s)", claim->statement, group->name)
                                   : claim->statement;
            suite_add_test(
                suite, (struct junit_test){"claims", name, outcome,
                                           .message = arena_format(&arena, "%s: %s",
                                                                   verdict_names[group->verdict],
                                                                   group->evidence)});
        }
    arena_release(&arena);
}

static void add_pairs(const struct comparison *comparison, const struct gate *gate, pair_list pairs,
                      const char *group, struct suite *suite) {
    struct arena *arena = comparison->arena;
    const struct dataset *old = &comparison->old->data, *new = &comparison->new->data;
    key_list old_axes = axes_varying(old, old->rows), new_axes = axes_varying(new, new->rows);
    EACH(pair, pairs) {
        struct text message = {0};
        text_format(&message, "%s; old %s; new %s", outcome_name(pair->outcome),
                    describe_outcome(arena, pair->old), describe_outcome(arena, pair->new));
        if (!isnan(pair->ratio.low))
            text_format(&message, "; ratio %.3f (%.3f to %.3f)", pair->ratio.value, pair->ratio.low,
                        pair->ratio.high);
        suite_add_test(suite,
                       (struct junit_test){group,
                                           pair->new ? test_name(new, pair->new, new_axes)
                                                     : test_name(old, pair->old, old_axes),
                                           gate_fails_pair(comparison, gate, pair) ? JUNIT_FAILURE
                                           : isnan(pair->ratio.low)                ? JUNIT_SKIPPED
                                                                                   : JUNIT_PASSED,
                                           .message = text_finish(&message, arena)});
    }
}

void tests_add_comparison(const struct comparison *comparison, const struct gate *gate,
                          struct suite *suite) {
    if (!suite->junit_path)
        return;
    add_pairs(comparison, gate, comparison->pairs, "comparisons", suite);
    add_pairs(comparison, gate, comparison->bests, "best_against_best", suite);
}
