#include "search/ranking.h"

#include <math.h>

static int by_screening(const void *a, const void *b) {
    const struct row *p = *(const struct row *const *)a, *q = *(const struct row *const *)b;
    bool is_tie = p->screening_cost == q->screening_cost;
    double x = is_tie ? p->restarts.items[0].median_us : p->screening_cost,
           y = is_tie ? q->restarts.items[0].median_us : q->screening_cost;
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
        if (!isnan(row->screening_cost))
            LIST_ADD(arena, ranking->ranked, row);
    }
    for (struct ranking *each = rankings; each < rankings + count; each++)
        LIST_SORT(each->ranked, by_screening);
    return rankings;
}
