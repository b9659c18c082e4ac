#include "search/features.h"

#include <math.h>
#include <string.h>

/* Times follow a value's size, but hardware also favours multiples and powers of two. The model
 * learns which of these matter for each axis. */
enum aspect { ASPECT_SIZE, ASPECT_ALIGNMENT, ASPECT_POWER_OF_TWO, ASPECT_COUNT };

static double aspect_of(enum aspect aspect, struct value value) {
    uint64_t count = value.kind == VALUE_INTEGER && value.integer > 0 ? (uint64_t)value.integer : 1;
    switch (aspect) {
    case ASPECT_SIZE: return isfinite(value_real(value)) ? asinh(value_real(value)) : 0;
    case ASPECT_ALIGNMENT: return __builtin_ctzll(count);
    default: return !(count & (count - 1));
    }
}

struct feature_table {
    struct gp_points points;
    struct hash_index kept; /* by the distances between neighbouring points */
};

static double *next_column(const struct feature_table *table) {
    return table->points.features + table->points.width * table->points.count;
}

/* Keeps the next column as a feature, unless it is constant or repeats an earlier one. */
static void keep(struct feature_table *table) {
    const double *column = next_column(table);
    uint64_t hash = 0;
    bool varies = false;
    for (size_t i = 1; i < table->points.count; i++) {
        varies |= column[i] != column[0];
        hash = hash_number(hash, (uint64_t)llround(1e6 * fmin(fabs(column[i] - column[i - 1]), 1)));
    }
    table->points.width += varies && hash_index_insert(&table->kept, hash);
}

static void keep_as_scale(struct feature_table *table) {
    double *column = next_column(table), least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < table->points.count; i++) {
        least = fmin(least, column[i]);
        most = fmax(most, column[i]);
    }
    for (size_t i = 0; i < table->points.count; i++)
        column[i] = most > least ? (column[i] - least) / (most - least) : 0;
    keep(table);
}

/* `values` has one name's value in each case. Strings are categories. */
static void add_values(struct feature_table *table, const struct value *values) {
    size_t count = table->points.count;
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        for (size_t i = 0; i < count; i++)
            next_column(table)[i] = aspect_of(aspect, values[i]);
        keep_as_scale(table);
    }
    for (size_t i = 0; i < count; i++)
        next_column(table)[i] =
            values[i].kind == VALUE_WORD ? (double)(value_hash(0, values[i]) >> 32) : -1;
    keep(table);
}

struct gp_points features_of(const struct space *space, position_list cases, struct arena *arena) {
    const struct case_iterator *iterator = space->iterator;
    const index_list *members = &iterator->current.target->members;
    size_t count = cases.count;
    struct value *values = arena_new(arena, members->count * count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        bool is_case;
        space_go(space, cases.items[i], NULL, &is_case, &(struct error){0}); /* it passed before */
        for (size_t member = 0; member < members->count; member++)
            values[member * count + i] = iterator->current.bindings.values[members->items[member]];
    }
    size_t most = iterator->cursors.count + (ASPECT_COUNT + 1) * members->count;
    struct feature_table table = {
        .points = {count, 0, arena_new(arena, most * count, sizeof(double))}};
    for (size_t axis = 0; axis < iterator->cursors.count; axis++) {
        for (size_t i = 0; i < count; i++)
            next_column(&table)[i] = (double)cases.items[i][axis];
        keep_as_scale(&table);
    }
    for (size_t member = 0; member < members->count; member++)
        add_values(&table, values + member * count);
    hash_index_release(&table.kept);
    return table.points;
}
