#include <stdlib.h>

#include "search/steps.h"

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
        if (each->timed.items)
            qsort(each->timed.items, each->timed.count, sizeof *each->timed.items, by_screening);
    return rankings;
}
