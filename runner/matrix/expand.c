#include "matrix/expand.h"

#include <math.h>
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

/* With `seen`, a repeated row counts once. */
static void add_row(struct rows *rows, struct hash_index *seen, const struct value *row,
                    size_t width) {
    uint64_t hash = 0;
    for (size_t i = 0; seen && i < width; i++)
        hash = value_hash(hash, row[i]);
    if (seen && hash_index_add(seen, hash, rows->values.count) != rows->values.count)
        return;
    for (size_t i = 0; i < width; i++)
        LIST_ADD(NULL, rows->values, row[i]);
}

/* How many steps lie between the first value and the bound; negative if it points away. */
static bool count_steps(const struct choice *choice, double from, double to, double step,
                        double *steps, struct error *error) {
    if (choice->multiplies && (from <= 0 || to <= 0 || step <= 0 || step == 1))
        return error_at(error, choice->step->at,
                        "'times' needs positive ends, and a positive factor other than 1");
    if (step == 0)
        return error_at(error, choice->step->at, "a step of 0 never reaches the end");
    *steps = floor(1e-9 + (choice->multiplies ? log(to / from) / log(step) : (to - from) / step));
    return *steps < MOST_CASES ||
           error_at(error, choice->to->at, "the range has over %d values", MOST_CASES);
}

static struct value range_value(const struct choice *choice, struct value from, struct value step,
                                int64_t index) {
    if (from.kind == VALUE_INTEGER && step.kind == VALUE_INTEGER) {
        uint64_t value = (uint64_t)from.integer; /* may wrap just past the bound */
        for (int64_t i = 0; choice->multiplies && i < index; i++)
            value *= (uint64_t)step.integer;
        value += choice->multiplies ? 0 : (uint64_t)index * (uint64_t)step.integer;
        return value_integer((int64_t)value);
    }
    double real = choice->multiplies ? value_real(from) * pow(value_real(step), (double)index)
                                     : value_real(from) + value_real(step) * (double)index;
    /* So that steps of 0.1 give 0.3, and pass through 0. */
    char digits[32];
    snprintf(digits, sizeof digits, "%.14g",
             fabs(real) < 1e-12 * fabs(value_real(step)) && !choice->multiplies ? 0 : real);
    return value_number(strtod(digits, NULL));
}

static bool add_range(struct point *point, const struct choice *choice, struct rows *rows,
                      struct hash_index *seen, struct value *row, size_t width,
                      struct error *error) {
    struct value from, to, step;
    double steps = 0;
    if (!point_number(point, choice->values[0], "'from'", &from, error) ||
        !point_number(point, choice->to, "'to'", &to, error) ||
        !point_number(point, choice->step, "a step", &step, error) ||
        !count_steps(choice, value_real(from), value_real(to), value_real(step), &steps, error))
        return false;
    if (steps < 0 && rows->is_fixed) {
        error_at(error, choice->to->at, "the range is empty");
        return error_hint(error, "it must go from 'from' toward 'to'; a negative step counts down");
    }
    int direction = value_order(to, from);
    for (int64_t index = 0; (double)index <= steps; index++) {
        row[0] = range_value(choice, from, step, index);
        if (row[0].kind != VALUE_INTEGER || value_order(row[0], to) * direction <= 0)
            add_row(rows, seen, row, width);
    }
    return true;
}

static bool list_rows(struct point *point, const struct axis *axis, struct rows *rows,
                      struct error *error) {
    size_t width = axis->members.count;
    struct value *row = memory_new(width, sizeof *row);
    struct hash_index index = {0}, *seen = axis->choices.count > 1 ? &index : NULL;
    bool ok = true;
    rows->values.count = 0;
    EACH(choice, axis->choices) {
        for (size_t i = 0; i < width; i++)
            ok = ok && point_evaluate(point, choice->values[i], &row[i], error);
        if (ok && choice->to)
            ok = add_range(point, choice, rows, seen, row, width, error);
        else if (ok)
            add_row(rows, seen, row, width);
    }
    hash_index_release(&index);
    free(row);
    return ok;
}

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
    if (!rows->is_fixed && !list_rows(&family->point, axis, rows, error))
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
        if (!list_rows(&family->point, axis, rows, error))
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
