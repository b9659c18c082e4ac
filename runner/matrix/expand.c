#include "matrix/expand.h"

#include <stdlib.h>

static const double MOST_COMBINATIONS = 1e9;

/* An axis's values, a row of one for each member at a time. */
struct rows {
    value_list values;
    bool is_fixed; /* they depend on no other axis */
};

struct expansion {
    struct family *family;
    bool (*visit)(void *context, struct family *family, struct error *error);
    void *context;
    struct rows *rows; /* by depth */
    struct hash_index seen;
    double combinations;
};

bool family_case_hash(struct family *family, uint64_t *hash, struct error *error) {
    *hash = 0;
    EACH(slot, family->identity) {
        const struct symbol *symbol = &family->symbols.all.items[*slot];
        struct value value;
        if (!point_read(&family->point, *slot, &value, error))
            return false;
        /* A sum, so that the order in the file does not matter. */
        if (!value_equal(value, symbol->usual))
            *hash += value_hash(hash_string(0, symbol->name), value);
    }
    return true;
}

static bool finish_combination(struct expansion *expansion, struct error *error) {
    uint64_t hash;
    size_t count = expansion->seen.count;
    if (expansion->family->has_duplicates) {
        if (!family_case_hash(expansion->family, &hash, error))
            return false;
        if (hash_index_add(&expansion->seen, hash, count) != count)
            return true;
    }
    return expansion->visit(expansion->context, expansion->family, error);
}

static bool too_many(const struct axis *axis, struct error *error) {
    error_at(error, axis->at, "the axes have over a billion combinations before 'where'");
    return error_hint(error, "narrow a range, or let one range end at another axis's value");
}

static bool expand_from(struct expansion *expansion, size_t depth, struct error *error) {
    struct family *family = expansion->family;
    EACH(condition, family->conditions) {
        bool holds = true;
        if (condition->depth == depth &&
            !point_test(&family->point, condition->expr, &holds, error))
            return false;
        if (!holds)
            return true;
    }
    if (depth == family->axes.count)
        return finish_combination(expansion, error);
    const struct axis *axis = &family->symbols.axes.items[family->axes.items[depth]];
    struct rows *rows = &expansion->rows[depth];
    if (!rows->is_fixed && !axis_list(&family->point, axis, AXIS_DEPENDENT, &rows->values, error))
        return false;
    size_t width = axis->members.count, count = rows->values.count / width;
    expansion->combinations += depth + 1 == family->axes.count ? (double)count : 0;
    if (expansion->combinations > MOST_COMBINATIONS)
        return too_many(axis, error);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < width; i++)
            point_set(&family->point, axis->members.items[i], rows->values.items[row * width + i]);
        if (!expand_from(expansion, depth + 1, error))
            return false;
    }
    return true;
}

/* Lists the values that never change, which also shows at once if there are too many. */
static bool list_fixed_rows(struct expansion *expansion, struct error *error) {
    struct family *family = expansion->family;
    double product = 1;
    for (size_t depth = 0; depth < family->axes.count; depth++) {
        const struct axis *axis = &family->symbols.axes.items[family->axes.items[depth]];
        const struct symbol *first = &family->symbols.all.items[axis->members.items[0]];
        struct rows *rows = &expansion->rows[depth];
        rows->is_fixed = true;
        EACH(member, family->members)
            rows->is_fixed &=
                !first->needs[*member] || family->symbols.all.items[*member].axis == first->axis;
        if (!rows->is_fixed)
            continue;
        if (!axis_list(&family->point, axis, AXIS_FIXED, &rows->values, error))
            return false;
        product *= (double)rows->values.count / (double)axis->members.count;
        if (product > MOST_COMBINATIONS)
            return too_many(axis, error);
    }
    return true;
}

bool family_expand(struct family *family,
                   bool (*visit)(void *context, struct family *family, struct error *error),
                   void *context, struct error *error) {
    struct expansion expansion = {family, visit, context,
                                  .rows = memory_new(family->axes.count, sizeof *expansion.rows)};
    bool ok = list_fixed_rows(&expansion, error) && expand_from(&expansion, 0, error);
    for (size_t depth = 0; depth < family->axes.count; depth++)
        free(expansion.rows[depth].values.items);
    free(expansion.rows);
    hash_index_release(&expansion.seen);
    return ok;
}
