#include "matrix/axis.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"

/* With `seen`, a repeated row counts once. */
static void add_row(value_list *rows, struct hash_index *seen, const struct value *row,
                    size_t width) {
    uint64_t hash = 0;
    for (size_t i = 0; seen && i < width; i++)
        hash = value_hash(hash, row[i]);
    if (seen && hash_index_add(seen, hash, rows->count) != rows->count)
        return;
    for (size_t i = 0; i < width; i++)
        LIST_ADD(NULL, *rows, row[i]);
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

static bool add_range(struct point *point, const struct choice *choice, enum axis_use use,
                      value_list *rows, struct hash_index *seen, struct value *row, size_t width,
                      struct error *error) {
    struct value from, to, step;
    double steps = 0;
    if (!point_number(point, choice->values[0], "'from'", &from, error) ||
        !point_number(point, choice->to, "'to'", &to, error) ||
        !point_number(point, choice->step, "a step", &step, error) ||
        !count_steps(choice, value_real(from), value_real(to), value_real(step), &steps, error))
        return false;
    if (steps < 0 && use == AXIS_FIXED) {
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

bool axis_list(struct point *point, const struct axis *axis, enum axis_use use, value_list *rows,
               struct error *error) {
    size_t width = axis->members.count;
    struct value *row = memory_new(width, sizeof *row);
    struct hash_index index = {0},
                      *seen = axis->choices.count > 1 && use != AXIS_LOOP ? &index : NULL;
    bool ok = true;
    rows->count = 0;
    EACH(choice, axis->choices) {
        for (size_t i = 0; i < width; i++)
            ok = ok && point_evaluate(point, choice->values[i], &row[i], error);
        if (ok && choice->to)
            ok = add_range(point, choice, use, rows, seen, row, width, error);
        else if (ok)
            add_row(rows, seen, row, width);
    }
    hash_index_release(&index);
    free(row);
    return ok;
}
