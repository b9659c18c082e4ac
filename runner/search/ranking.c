#include <stdlib.h>

#include "search/steps.h"

static int by_screening(const void *a, const void *b) {
    const struct row *p = *(const struct row *const *)a, *q = *(const struct row *const *)b;
    double x = screened_us(p), y = screened_us(q);
    return x != y ? (x > y) - (x < y) : (p > q) - (p < q);
}

struct standing *standings_of(const struct search *search, const struct results *results,
                              size_t row_count, struct arena *arena) {
    size_t count = search->spaces.all.count;
    struct standing *standings = arena_new(arena, count, sizeof *standings);
    for (size_t i = 0; i < row_count; i++) {
        const struct row *row = &results->rows.items[i];
        struct standing *standing = &standings[row->summary.coordinates->space];
        standing->tried++;
        if (status_has_times(row->status))
            LIST_ADD(arena, standing->timed, row);
    }
    for (struct standing *each = standings; each < standings + count; each++)
        if (each->timed.items)
            qsort(each->timed.items, each->timed.count, sizeof *each->timed.items, by_screening);
    return standings;
}
