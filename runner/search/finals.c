#include "search/finals.h"

#include <math.h>

#include "search/budget.h"

/* A finalist is at most this many times as slow as the fastest screening, which may be noisy. */
static const double FINALIST_FACTOR = 2;

void search_note_screening(struct search *search, const struct row *row) {
    double *least_us = &search->spaces.all.items[row->summary.coordinates->space].least_us;
    if (status_has_times(row->status) &&
        (!*least_us || row->restarts.items[0].median_us < *least_us))
        *least_us = row->restarts.items[0].median_us;
}

double search_hopeless_us(const struct search *search, const struct results *results,
                          const struct row *row) {
    return results->search.minimized || row_stage(row) != STAGE_SCREENING
               ? 0
               : FINALIST_FACTOR *
                     search->spaces.all.items[row->summary.coordinates->space].least_us;
}

static const struct row *leader_of(const struct ranking *ranking) {
    const struct row *leader = NULL;
    EACH(row, ranking->ranked)
        if ((*row)->is_finalist && (!leader || rows_rank_by_cost(*row, leader) < 0))
            leader = *row;
    return leader;
}

/* A finalist that fails drops out of the ranking, and the next takes its place. */
static void add_finalists(const struct search *search, const struct results *results,
                          const struct ranking *ranking, size_t count, struct search_step *step) {
    const struct row *leader = leader_of(ranking), *const *rows = ranking->ranked.items;
    if (leader && leader->is_selected)
        return;
    for (size_t rank = 0; rank < ranking->ranked.count; rank++) {
        bool is_near = results->search.minimized ||
                       rows[rank]->screening_cost <= FINALIST_FACTOR * rows[0]->screening_cost;
        if (!rows[rank]->is_finalist &&
            (!rank || (rank < count && is_near) || search_requires(search, rows[rank])))
            LIST_ADD(&step->arena, step->finalists, rows[rank]->summary.id);
    }
    if (!count && !leader && ranking->ranked.count)
        LIST_ADD(&step->arena, step->winners, rows[0]->summary.id);
}

void finals_choose(const struct search *search, const struct results *results,
                   struct search_step *step) {
    const struct ranking *rankings =
        rankings_of(search, results, results->rows.count, &step->arena);
    size_t count = budget_finalists(search, results, rankings);
    for (size_t i = 0; i < search->spaces.all.count; i++)
        add_finalists(search, results, &rankings[i], count, step);
    for (size_t i = 0; !step->finalists.count && i < search->spaces.all.count; i++) {
        const struct row *leader = leader_of(&rankings[i]);
        if (leader && !leader->is_selected)
            LIST_ADD(&step->arena, step->winners, leader->summary.id);
    }
}
