#include "run/journal_sync.h"

#include <math.h>

#include "base/file.h"
#include "results/derive.h"

static bool cases_differ(struct loaded_experiment *loaded, const struct journal *journal,
                         struct error *error) {
    error_set(error, "%s has other cases on this machine than it began with",
              path_folder(&loaded->arena, journal->path));
    return error_hint(error, "cases that use device.* need a device with the same limits");
}

static bool sync_search(struct loaded_experiment *loaded, struct journal *journal,
                        struct error *error) {
    const struct results *results = journal->results;
    struct search_summary summary = search_describe(&loaded->search);
    if (!results->search.strategy && !journal_add_search(journal, summary, error))
        return false;
    int strategy = strings_find(STRINGS(strategy_names), results->search.strategy);
    if (strategy < 0)
        return error_set(error, "the search began with the strategy '%s', which this ksweep lacks",
                         results->search.strategy);
    loaded->search.strategy = (enum strategy)strategy;
    if (fabs(results->search.cases - summary.cases) > 1e-12 * summary.cases)
        return cases_differ(loaded, journal, error);
    EACH(row, results->rows) {
        size_t space;
        if (!search_recall(&loaded->search, &row->summary, &space, error))
            return false;
        if (space == NO_SPACE || space != row->summary.coordinates->space)
            return cases_differ(loaded, journal, error);
        search_note_screening(&loaded->search, row);
    }
    results_derive(journal->results);
    return true;
}

static bool choose_common_cases(struct plan *plan, struct shard *shard, struct error *error) {
    bool ok = true;
    for (size_t index = 0; ok && shard->count && index < plan->cases.count; index++) {
        struct arena arena = {0};
        struct case_summary summary;
        if ((ok = plan_describe(plan, index, &arena, &summary, error)))
            shard_consider(shard, &summary, &plan->arena);
        arena_release(&arena);
    }
    return ok;
}

static bool sync_sweep(struct loaded_experiment *loaded, struct shard *shard,
                       struct journal *journal, struct error *error) {
    struct plan *plan = &loaded->plan;
    const struct results *results = journal->results;
    /* A journal lists every case before it measures one. */
    bool has_all_cases = LIST_ANY(row, results->rows, row->status != STATUS_PENDING);
    if (results->rows.count > plan->cases.count ||
        (has_all_cases && results->rows.count < plan->cases.count))
        return cases_differ(loaded, journal, error);
    bool ok = choose_common_cases(plan, shard, error);
    for (size_t index = 0; ok && index < plan->cases.count; index++) {
        struct arena arena = {0};
        struct case_summary summary;
        ok = plan_describe(plan, index, &arena, &summary, error);
        summary.shard_role = shard_role_of(shard, &summary);
        if (ok && index < results->rows.count)
            ok = results->rows.items[index].summary.id == summary.id ||
                 cases_differ(loaded, journal, error);
        else
            ok = ok && journal_add_case(journal, &summary, error);
        arena_release(&arena);
    }
    return ok;
}

bool journal_sync(struct loaded_experiment *loaded, struct shard *shard, struct journal *journal,
                  struct error *error) {
    const struct measure_options *measuring = &loaded->experiment.measuring;
    return (journal->results->parameters.count ||
            journal_add_plan(journal, loaded->plan.parameters, measuring->observed,
                             measuring->precision, error)) &&
           (measuring->search.is_on ? sync_search(loaded, journal, error)
                                    : sync_sweep(loaded, shard, journal, error)) &&
           journal_flush(journal, error);
}
