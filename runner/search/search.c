#include "search/search.h"

#include <math.h>

#include "plan/describe.h"
#include "plan/expand.h"
#include "search/steps.h"

enum { MAX_SPACES = 10000, CHECKED = 1000, SAMPLED = 8 };

/* Draws up to `most` different cases, and hands the plan each. */
static bool draw_some(const struct space *space, size_t most,
                      bool (*take)(struct plan *, struct branch *, struct error *),
                      struct error *error) {
    struct case_iterator *iterator = space->iterator;
    struct hash_index drawn = {0};
    bool ok = true, found = true;
    while (ok && found && drawn.count < most && space_has_more(space, drawn.count)) {
        uint64_t id = 0;
        ok = space_draw(space, hash_number(0, drawn.count), &drawn, &found, error) &&
             (!found || (summary_id(iterator->plan, iterator->branch, &id, error) &&
                         take(iterator->plan, iterator->branch, error)));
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
    size_t budget = plan->experiment->measuring.search.cases;
    *search = (struct search){.plan = plan};
    return spaces_init(&search->spaces, plan, budget < MAX_SPACES ? budget : MAX_SPACES, error);
}

bool search_check(struct search *search, struct error *error) {
    const struct case_iterator *explored = NULL;
    EACH(space, search->spaces.all) {
        if (!draw_some(space, cases_to_check(search, space), plan_check_case, error))
            return false;
        if (space->iterator != explored)
            paths_explore(space->iterator);
        explored = space->iterator;
    }
    return true;
}

void search_release(struct search *search) {
    spaces_release(&search->spaces);
    *search = (struct search){0};
}

struct search_summary search_describe(const struct search *search) {
    struct search_summary summary = {
        strategy_names[search->plan->experiment->measuring.search.strategy],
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
             (is_case && !summary_id(search->plan, space->iterator->branch, &id, error))))
            return false;
        if (is_case && id == summary->id)
            return plan_add_case(search->plan, space->iterator->branch, error);
    }
    *index = NO_SPACE;
    return true;
}

static bool keep_case(void *context, struct case_iterator *iterator, struct error *error) {
    (void)context;
    return plan_add_case(iterator->plan, iterator->branch, error);
}

bool search_list(struct search *search, bool is_sample, struct error *error) {
    EACH(space, search->spaces.all)
        if (!(is_sample ? draw_some(space, SAMPLED, plan_add_case, error)
                        : space_iterate(space,
                                        (struct iterate_options){ITERATE_IN_ORDER, UINT64_MAX,
                                                                 .visit = keep_case},
                                        error)))
            return false;
    return true;
}

bool search_begin(struct search *search, struct journal *journal, struct error *error) {
    const struct row *rows = journal->results->rows.items;
    size_t count = journal->results->rows.count, settled = count;
    while (settled && rows[settled - 1].summary.coordinates->round ==
                          rows[count - 1].summary.coordinates->round)
        if (rows[--settled].status != STATUS_PENDING)
            return true;
    return round_choose(search, journal, settled, error);
}

bool search_advance(struct search *search, struct journal *journal, bool *has_advanced,
                    struct error *error) {
    const struct results *results = journal->results;
    size_t known = results->rows.count;
    bool is_in_finals = false;
    EACH(row, results->rows)
        is_in_finals |= row->is_finalist;
    if (!is_in_finals && !round_choose(search, journal, known, error))
        return false;
    *has_advanced = results->rows.count > known;
    return (*has_advanced || finals_advance(search, journal, has_advanced, error)) &&
           journal_flush(journal, error);
}
