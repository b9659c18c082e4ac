#include "supervisor/schedule.h"

#include <stdlib.h>

#include "results/derive.h"

enum { PRECISION_STEP = 6, MAX_FOR_PRECISION = 30 };

static bool is_alive(const struct row *row) {
    return row->summary.shard_role != SHARD_ROLE_ELSEWHERE && !row->is_postponed &&
           (row->status == STATUS_PENDING || status_has_times(row->status));
}

/* How many restarts a row lacks, without those that `precision` may ask for later. */
static unsigned owed(const struct measure_options *measuring, const struct row *row) {
    unsigned done = row_restarts_in_stage(row);
    unsigned base = row_stage(row) == STAGE_SCREENING ? 1 : measuring->restarts;
    if (!is_alive(row))
        return 0;
    if (done <= base)
        return base - done;
    unsigned step_end = done + (PRECISION_STEP - (done - base) % PRECISION_STEP) % PRECISION_STEP;
    step_end = step_end < MAX_FOR_PRECISION ? step_end : MAX_FOR_PRECISION;
    return step_end > done ? step_end - done : 0;
}

size_t schedule_remaining(const struct measure_options *measuring, const struct results *results) {
    size_t remaining = 0;
    EACH(row, results->rows)
        remaining += owed(measuring, row);
    return remaining;
}

/* Confirmations narrow the interval only where they give the time, as they do in a search. */
static bool can_be_narrowed(const struct row *row) {
    return row->is_best && !row->is_postponed && (!row->is_selected || row->summary.coordinates) &&
           row_restarts_in_stage(row) < MAX_FOR_PRECISION;
}

/* If one of a group's best cases is imprecise, all are measured again, under the same conditions.
 */
static index_list contenders(const struct results *results) {
    struct hash_index imprecise = {0};
    index_list rows = {0};
    EACH(row, results->rows)
        if (can_be_narrowed(row) && !results_is_precise(results, row))
            hash_index_add(&imprecise, row->comparison_group, 0);
    EACH(row, results->rows)
        if (can_be_narrowed(row) && hash_index_has(&imprecise, row->comparison_group))
            LIST_ADD(NULL, rows, (size_t)(row - results->rows.items));
    hash_index_release(&imprecise);
    return rows;
}

static uint64_t batch_key_of(const struct results *results, const struct row *row) {
    return value_hash(
        value_hash(row_device_set(row->summary.id), row->summary.parameters[PARAMETER_BACKEND]),
        results_parameter(results, row, "compile_cache"));
}

struct shuffle {
    const struct results *results;
    uint64_t seed;
};

/* Sorts problems in a random order, and the cases within each. A problem's buffers are filled once.
 */
static int by_draw(const void *a, const void *b, void *context) {
    const struct shuffle *shuffle = context;
    const struct case_summary *p = &shuffle->results->rows.items[*(const size_t *)a].summary;
    const struct case_summary *q = &shuffle->results->rows.items[*(const size_t *)b].summary;
    bool is_same_problem = p->problem == q->problem;
    uint64_t x = hash_number(shuffle->seed, is_same_problem ? p->id : p->problem);
    uint64_t y = hash_number(shuffle->seed, is_same_problem ? q->id : q->problem);
    return (x > y) - (x < y);
}

/* Keeps the rows that have the first one's batch key, and shuffles them. */
static index_list first_batch(const struct results *results, index_list due, uint64_t seed) {
    const struct row *rows = results->rows.items;
    LIST_KEEP(index, due, !rows[*index].is_postponed);
    if (!due.count) {
        free(due.items);
        return (index_list){0};
    }
    uint64_t key = batch_key_of(results, &rows[due.items[0]]);
    LIST_KEEP(index, due, batch_key_of(results, &rows[*index]) == key);
    qsort_r(due.items, due.count, sizeof(size_t), by_draw, &(struct shuffle){results, seed});
    return due;
}

static struct batch after_times(const struct measure_options *measuring,
                                const struct results *results) {
    index_list due = first_batch(results, results_to_sanitize(results, measuring->sanitizing), 0);
    if (due.count)
        return (struct batch){1, .sanitizes = true, .rows = due};
    EACH(row, results->rows)
        if (row_awaits_readings(results, row))
            LIST_ADD(NULL, due, (size_t)(row - results->rows.items));
    return (struct batch){1, .observes = true, .rows = first_batch(results, due, 0)};
}

struct batch schedule_next(const struct measure_options *measuring, const struct results *results) {
    const struct row *rows = results->rows.items;
    index_list due = {0};
    for (size_t i = 0; i < results->rows.count; i++)
        if (owed(measuring, &rows[i]))
            LIST_ADD(NULL, due, i);
    if (!due.count && measuring->precision)
        due = contenders(results);
    if (!due.count)
        return after_times(measuring, results);
    /* Rows with the fewest restarts go first, so that devices take turns. */
    size_t fewest = SIZE_MAX;
    EACH(index, due)
        fewest = rows[*index].restarts.count < fewest ? rows[*index].restarts.count : fewest;
    LIST_KEEP(index, due, rows[*index].restarts.count == fewest);
    unsigned restart = (unsigned)fewest + 1;
    return (struct batch){restart,
                          .rows = first_batch(results, due, hash_number(measuring->seed, restart))};
}
