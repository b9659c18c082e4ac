#include "results/objective.h"

#include <math.h>

#include "results/columns.h"

/* The slots of an expression's names: these columns, the parameters, and the observed names. */
static const enum column_id measures[] = {
    COLUMN_TIME,      COLUMN_GB_PER_S, COLUMN_GFLOP_PER_S, COLUMN_ITEMS_PER_S,
    COLUMN_REGISTERS, COLUMN_SHARED,   COLUMN_LOCAL,       COLUMN_SPILLED,
    COLUMN_OCCUPANCY, COLUMN_WAVES,    COLUMN_MAX_ERROR,
};
enum { FOLLOW_TIME = 4 }; /* the first so many */

static size_t first_observed(const struct results *results) {
    return COUNT_OF(measures) + results->parameters.count;
}

bool objective_bind(struct expr *expr, const struct results *results, struct arena *arena,
                    struct error *error) {
    struct expr_names names = {0};
    LIST_ADD(arena, names.words, "inf");
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        LIST_ADD(arena, names.names, (struct expr_name){.name = column_infos[measures[i]].name});
    EACH(parameter, results->parameters)
        LIST_ADD(arena, names.names, (struct expr_name){parameter->name, parameter->words});
    EACH(name, results->observed)
        LIST_ADD(arena, names.names, (struct expr_name){.name = *name});
    return expr_bind(expr, &names, error);
}

bool objective_reads_counters(const struct expr *expr, const struct results *results) {
    return (expr->kind == EXPR_NAME && expr->slot >= first_observed(results)) ||
           LIST_ANY(operand, expr->operands, objective_reads_counters(*operand, results));
}

struct cost_inputs {
    const struct results *results;
    const struct row *row;
    double time_us;
    const double *readings; /* or NULL */
};

static bool read_name(void *context, const struct expr *name, struct value *value,
                      struct error *error) {
    (void)error;
    const struct cost_inputs *inputs = context;
    size_t slot = name->slot, observed = first_observed(inputs->results);
    if (slot < FOLLOW_TIME)
        *value = value_number(column_value(measures[slot], inputs->row, inputs->time_us));
    else if (slot < COUNT_OF(measures))
        *value = value_number(column_number(measures[slot], inputs->row));
    else if (slot < observed)
        *value = inputs->row->summary.parameters[slot - COUNT_OF(measures)];
    else
        *value = value_number(inputs->readings ? inputs->readings[slot - observed] : NAN);
    return true;
}

double objective_cost(const struct results *results, const struct row *row, double time_us,
                      enum stage stage) {
    if (!results->search.minimized)
        return time_us;
    struct cost_inputs inputs = {results, row, time_us, row_readings(row, stage)};
    struct value cost = {0};
    struct error unused; /* a case whose cost has no value is left out of the ranking */
    return expr_evaluate(results->search.minimized, &(struct expr_values){read_name, &inputs},
                         &cost, &unused) &&
                   isfinite(value_real(cost))
               ? value_real(cost)
               : NAN;
}
