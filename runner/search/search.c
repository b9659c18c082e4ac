#include "search/search.h"

#include <math.h>

#include "plan/describe.h"
#include "plan/expand.h"
#include "search/earlier.h"
#include "search/finals.h"
#include "search/required.h"
#include "search/round.h"

enum { MAX_SPACES = 10000, CHECKED = 1000, SAMPLED = 8 };

/* Draws up to `most` different cases, and checks each; the plan keeps them if `keeps`. */
static bool draw_some(struct plan *plan, const struct space *space, size_t most, bool keeps,
                      struct error *error) {
    struct bound_case *bound = &space->iterator->current;
    struct hash_index drawn = {0};
    bool ok = true, found = true;
    while (ok && found && drawn.count < most && space_has_more(space, drawn.count)) {
        uint64_t id = 0;
        ok = space_draw(space, hash_number(0, drawn.count), &drawn, &found, error) &&
             (!found ||
              (bound_case_id(bound, &id, error) &&
               (keeps ? plan_add_case(plan, bound, error) : plan_check_case(plan, bound, error))));
        hash_index_add(&drawn, id, 0);
    }
    hash_index_release(&drawn);
    return ok;
}

/* Where cases are rare, each is costly to find, and fewer are checked. */
static size_t cases_to_check(const struct search *search, const struct space *space) {
    double probes_each = space->size.combinations / fmax(space->size.cases, 1);
    return (size_t)(fmin(CHECKED, MANY_PROBES / probes_each) / (double)search->spaces.all.count) +
           (probes_each < CHECKED ? SAMPLED : 1);
}

bool search_init(struct search *search, struct plan *plan, struct error *error) {
    const struct search_terms *terms = &plan->experiment->measuring.search;
    *search = (struct search){plan, .strategy = terms->strategy};
    return spaces_init(&search->spaces, plan, terms->cases < MAX_SPACES ? terms->cases : MAX_SPACES,
                       error);
}

static bool check_all_fit(struct search *search, struct error *error) {
    const struct experiment *experiment = search->plan->experiment;
    if (!spaces_count(&search->spaces, COUNTING_IN_FULL, error))
        return false;
    struct search_summary size = search_describe(search);
    size_t budget = experiment->measuring.search.cases;
    if (size.is_exact && size.cases <= (double)(budget < MAX_CASES ? budget : MAX_CASES))
        return true;
    const char *count = search_size_text(&search->spaces.arena, &size);
    struct location at = node_get(node_get(experiment->root, "search"), "strategy")->at;
    if (!size.is_exact || size.cases > MAX_CASES) {
        error_at(error, at, "strategy all cannot go through a space of %s", count);
        return error_hint(error, "narrow the axes, or use strategy: model");
    }
    error_at(error, at, "strategy all tries all %s, but 'cases' allows only %zu", count, budget);
    return error_hint(error, "leave 'cases' out, as --set 'search={strategy: all}' does");
}

bool search_check(struct search *search, struct error *error) {
    const struct case_iterator *explored = NULL;
    if (search->strategy == STRATEGY_ALL && !check_all_fit(search, error))
        return false;
    EACH(space, search->spaces.all) {
        if (!draw_some(search->plan, space, cases_to_check(search, space), false, error))
            return false;
        if (space->iterator != explored)
            paths_explore(search->plan->files, space->iterator);
        explored = space->iterator;
    }
    return true;
}

bool search_find_openings(struct search *search, const char *earlier, struct error *error) {
    return required_find(search, error) &&
           (!earlier || earlier_find_leaders(search, earlier, error));
}

void search_release(struct search *search) {
    hash_index_release(&search->required);
    spaces_release(&search->spaces);
    *search = (struct search){0};
}

struct search_summary search_describe(const struct search *search) {
    struct search_summary summary = {
        strategy_names[search->strategy],
        .objective = node_get_text(node_get(search->plan->experiment->root, "search"), "minimize"),
        .is_exact = true,
        .mixes_problems = search->spaces.mixes_problems,
    };
    bool is_known = true;
    EACH(space, search->spaces.all) {
        summary.cases += space->size.cases;
        summary.is_exact &= space->size.is_exact;
        is_known &= space->size.cases > 0;
    }
    /* An estimate keeps two digits. */
    double unit = summary.is_exact ? 1 : pow(10, fmax(floor(log10(summary.cases)) - 1, 0));
    summary.cases = is_known ? round(summary.cases / unit) * unit : 0;
    return summary;
}

bool search_recall(struct search *search, const struct case_summary *summary, size_t *index,
                   struct error *error) {
    const struct coordinates *coordinates = summary->coordinates;
    size_t count = search->spaces.all.count;
    for (size_t i = 0; coordinates && i < count; i++) {
        *index = (coordinates->space + i) % count;
        const struct space *space = &search->spaces.all.items[*index];
        bool is_case = false;
        uint64_t id = 0;
        if (coordinates->positions.count == space->iterator->cursors.count &&
            (!space_go(space, coordinates->positions.items, NULL, &is_case, error) ||
             (is_case && !bound_case_id(&space->iterator->current, &id, error))))
            return false;
        if (is_case && id == summary->id)
            return plan_add_case(search->plan, &space->iterator->current, error);
    }
    *index = NO_SPACE;
    return true;
}

static bool keep_case(void *plan, struct case_iterator *iterator, struct error *error) {
    return plan_add_case(plan, &iterator->current, error);
}

bool search_list(struct search *search, bool is_sample, struct error *error) {
    EACH(space, search->spaces.all)
        if (!(is_sample
                  ? draw_some(search->plan, space, SAMPLED, true, error)
                  : space_iterate(space,
                                  (struct iterate_options){ITERATE_IN_ORDER, UINT64_MAX, keep_case,
                                                           .context = search->plan},
                                  error)))
            return false;
    return true;
}

/* These keys may rightly find nothing, as after --only, so that is no error. */
static void note_unused_keys(const struct search *search, struct search_step *step) {
    const struct node *keys = node_get(search->plan->experiment->root, "search");
    if (search->plan->always && !search->required.count)
        strings_format(&step->arena, &step->notes, "No case meets 'always: %s'.",
                       node_get_text(keys, "always"));
    if (node_get(keys, "from") && !LIST_ANY(space, search->spaces.all, space->leaders.count))
        strings_format(
            &step->arena, &step->notes,
            "The search could not start from %s: no timed case there has an axis of this one.",
            node_get_text(keys, "from"));
}

struct search_step search_begin(struct search *search, const struct results *results) {
    const struct row *rows = results->rows.items;
    size_t count = results->rows.count, settled = count;
    struct search_step step = {0};
    while (settled && rows[settled - 1].summary.coordinates->round ==
                          rows[count - 1].summary.coordinates->round)
        if (rows[--settled].status != STATUS_PENDING)
            return step;
    if (!count)
        note_unused_keys(search, &step);
    round_choose(search, results, settled, &step);
    return step;
}

/* Whether cases have times, and none has a value for `minimize`. */
static bool lacks_costs(const struct results *results) {
    return LIST_ANY(row, results->rows, status_has_times(row->status)) &&
           !LIST_ANY(row, results->rows, !isnan(row->screening_cost));
}

/* Without a counter that can be read, further rounds would be wasted. */
static bool lacks_readings(const struct results *results) {
    EACH(row, results->rows)
        for (size_t i = 0; row->readings[STAGE_SCREENING] && i < results->observed.count; i++)
            if (!isnan(row->readings[STAGE_SCREENING][i]))
                return false;
    return results->search.reads_counters && lacks_costs(results);
}

struct search_step search_advance(struct search *search, const struct results *results) {
    struct search_step step = {0};
    if (!LIST_ANY(row, results->rows, row->is_finalist) && !lacks_readings(results))
        round_choose(search, results, results->rows.count, &step);
    if (!step.cases.count && lacks_costs(results) && !search->mistake) {
        struct error *mistake = arena_new(&search->spaces.arena, 1, sizeof *mistake);
        error_at(mistake,
                 node_get(node_get(search->plan->experiment->root, "search"), "minimize")->at,
                 "the search has no winner: what it should minimize has no value in any case");
        error_hint(mistake, "it must give a finite number; if a name in it is empty in "
                            "results.csv, the notes above may say why");
        search->mistake = mistake;
    }
    if (!step.cases.count)
        finals_choose(search, results, &step);
    return step;
}
