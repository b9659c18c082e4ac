#include "analysis/dataset/rows.h"

#include <stdlib.h>

/* The groups are counted first, so that they can be slices of one array. */
group_list rows_partition(struct arena *arena, row_list rows, const uint64_t *hashes) {
    struct hash_index index = {0};
    size_t *sizes = memory_new(rows.count, sizeof *sizes);
    for (size_t i = 0; i < rows.count; i++)
        sizes[hash_index_add(&index, hashes[i], index.count)]++;
    group_list groups = {0};
    LIST_EXPECT(arena, groups, index.count);
    const struct row **room = arena_new(arena, rows.count, sizeof *room);
    for (; groups.count < index.count; room += sizes[groups.count++])
        groups.items[groups.count] = (row_list){room, 0, sizes[groups.count]};
    for (size_t i = 0; i < rows.count; i++) {
        row_list *group = &groups.items[hash_index_add(&index, hashes[i], 0)];
        LIST_ADD(arena, *group, rows.items[i]);
    }
    hash_index_release(&index);
    free(sizes);
    return groups;
}

group_list rows_group(struct arena *arena, row_list rows, uint64_t (*hash)(const struct row *)) {
    uint64_t *hashes = memory_new(rows.count, sizeof *hashes);
    for (size_t i = 0; i < rows.count; i++)
        hashes[i] = hash(rows.items[i]);
    group_list groups = rows_partition(arena, rows, hashes);
    free(hashes);
    return groups;
}

uint64_t row_comparison_group(const struct row *row) {
    return row->comparison_group;
}

uint64_t row_problem(const struct row *row) {
    return row->summary.problem;
}

uint64_t row_target(const struct row *row) {
    const struct value *settings = row->summary.parameters;
    return value_hash(value_hash(row_device_set(row->summary.id), settings[PARAMETER_VARIANT]),
                      settings[PARAMETER_BACKEND]);
}

row_list rows_filter(struct arena *arena, row_list rows, bool (*wanted)(const struct row *)) {
    row_list kept = {0};
    LIST_EXPECT(arena, kept, rows.count);
    EACH(row, rows)
        if (!wanted || wanted(*row))
            LIST_ADD(arena, kept, *row);
    return kept;
}

static bool has_times(const struct row *row) {
    return status_has_times(row->status);
}

row_list rows_timed(struct arena *arena, row_list rows) {
    return rows_filter(arena, rows, has_times);
}

bool rows_have_times(row_list rows) {
    return LIST_ANY(row, rows, has_times(*row));
}

bool rows_are_unfinished(row_list rows) {
    return LIST_ANY(row, rows, (*row)->status == STATUS_PENDING);
}

static int status_rank(const struct row *row) {
    return status_has_times(row->status)    ? 0
           : status_is_failure(row->status) ? 1
                                            : (int)row->status;
}

static int by_time(const void *a, const void *b) {
    const struct row *p = *(const struct row *const *)a, *q = *(const struct row *const *)b;
    return status_rank(p) != status_rank(q) ? status_rank(p) - status_rank(q) : rows_rank(p, q);
}

static int by_cost(const void *a, const void *b) {
    const struct row *p = *(const struct row *const *)a, *q = *(const struct row *const *)b;
    return status_rank(p) != status_rank(q) ? status_rank(p) - status_rank(q)
                                            : rows_rank_by_cost(p, q);
}

static const struct row *first_by(row_list rows, int (*order)(const void *, const void *)) {
    const struct row *first = NULL;
    EACH(row, rows)
        if (!first || order(row, &first) < 0)
            first = *row;
    return first;
}

const struct row *rows_fastest(row_list rows) {
    return first_by(rows, by_time);
}

const struct row *rows_least_costly(row_list rows) {
    return first_by(rows, by_cost);
}

row_list rows_by_time(struct arena *arena, row_list rows) {
    row_list sorted = rows_filter(arena, rows, NULL);
    LIST_SORT(sorted, by_time);
    return sorted;
}

row_list rows_by_cost(struct arena *arena, row_list rows) {
    row_list sorted = rows_filter(arena, rows, NULL);
    LIST_SORT(sorted, by_cost);
    return sorted;
}
