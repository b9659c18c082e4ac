#include "search/ranking.h"

static int by_screening(const void *a, const void *b) {
    const struct row *p = *(const struct row *const *)a, *q = *(const struct row *const *)b;
    double x = screened_us(p), y = screened_us(q);
    return x != y ? (x > y) - (x < y) : (p > q) - (p < q);
}

struct ranking *rankings_of(const struct search *search, const struct results *results,
                            size_t row_count, struct arena *arena) {
    size_t count = search->spaces.all.count;
    struct ranking *rankings = arena_new(arena, count, sizeof *rankings);
    for (size_t i = 0; i < row_count; i++) {
        const struct row *row = &results->rows.items[i];
        struct ranking *ranking = &rankings[row->summary.coordinates->space];
        ranking->tried++;
        if (status_has_times(row->status))
            LIST_ADD(arena, ranking->timed, row);
    }
    for (struct ranking *each = rankings; each < rankings + count; each++)
        LIST_SORT(each->timed, by_screening);
    return rankings;
}

/* A finalist is at most this many times as slow as the fastest screening, which may be noisy. */
static const double FINALIST_FACTOR = 2;

static const struct row *winner_of(const struct ranking *ranking) {
    const struct row *winner = NULL;
    EACH(row, ranking->timed)
        if ((*row)->is_finalist && (!winner || rows_rank(*row, winner) < 0))
            winner = *row;
    return winner;
}

/* A finalist that fails drops out of the ranking, and the next takes its place. */
static void add_finalists(const struct ranking *ranking, struct search_step *step) {
    const struct row *winner = winner_of(ranking);
    if (winner && winner->is_selected)
        return;
    for (size_t rank = 0; rank < ranking->timed.count && rank < MAX_FINALISTS; rank++) {
        const struct row *row = ranking->timed.items[rank];
        if (row->is_finalist ||
            screened_us(row) > FINALIST_FACTOR * screened_us(ranking->timed.items[0]))
            continue;
        LIST_ADD(&step->arena, step->finalists, row->summary.id);
    }
}

void finals_choose(const struct search *search, const struct results *results,
                   struct search_step *step) {
    const struct ranking *rankings =
        rankings_of(search, results, results->rows.count, &step->arena);
    for (size_t i = 0; i < search->spaces.all.count; i++)
        add_finalists(&rankings[i], step);
    for (size_t i = 0; !step->finalists.count && i < search->spaces.all.count; i++) {
        const struct row *winner = winner_of(&rankings[i]);
        if (winner && !winner->is_selected)
            LIST_ADD(&step->arena, step->winners, winner->summary.id);
    }
}
