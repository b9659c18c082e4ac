/* The fastest of many single restarts was lucky as well as fast. So a few are measured in full,
 * and the fastest of those again: no time that is reported took part in choosing its case. */
#include "search/steps.h"

static const double CONTENDS =
    2; /* times the fastest screening, which on a busy host says little */

static const struct row *winner_of(const struct ranking *ranking) {
    const struct row *winner = NULL;
    EACH(row, ranking->timed)
        if ((*row)->is_finalist && (!winner || rows_rank(*row, winner) < 0))
            winner = *row;
    return winner;
}

/* A finalist that fails drops out of the standing, and the next takes its place. */
static bool add_finalists(const struct ranking *ranking, struct journal *journal,
                          bool *has_advanced, struct error *error) {
    const struct row *winner = winner_of(ranking);
    if (winner && winner->is_selected)
        return true;
    for (size_t rank = 0; rank < ranking->timed.count && rank < MAX_FINALISTS; rank++) {
        const struct row *row = ranking->timed.items[rank];
        if (row->is_finalist || screened_us(row) > CONTENDS * screened_us(ranking->timed.items[0]))
            continue;
        *has_advanced = true;
        if (!journal_add_finalist(journal, row->summary.id, error))
            return false;
    }
    return true;
}

bool finals_advance(const struct search *search, struct journal *journal, bool *has_advanced,
                    struct error *error) {
    struct arena arena = {0};
    struct results *results = journal->results;
    results_derive(results);
    const struct ranking *rankings = rankings_of(search, results, results->rows.count, &arena);
    bool ok = true;
    for (size_t i = 0; ok && i < search->spaces.all.count; i++)
        ok = add_finalists(&rankings[i], journal, has_advanced, error);
    bool are_all_measured = !*has_advanced;
    for (size_t i = 0; ok && are_all_measured && i < search->spaces.all.count; i++) {
        const struct row *winner = winner_of(&rankings[i]);
        if (!winner || winner->is_selected)
            continue;
        *has_advanced = true;
        ok = journal_add_selection(journal, winner->summary.id, error);
    }
    arena_release(&arena);
    return ok;
}
