#include "report/plots/breakdown.h"

#include <math.h>

static const enum column_id part_measures[PART_COUNT] = {COLUMN_COMPILE, COLUMN_UPLOAD, COLUMN_TIME,
                                                         COLUMN_DOWNLOAD};

/* A bar while its pieces are laid end to end. */
struct stack {
    struct arena *arena;
    struct chart *chart;
    const struct point *total;
    double end;
};

static struct series *series_named(const struct stack *stack, const char *name) {
    struct chart *chart = stack->chart;
    for (size_t i = 1; i < chart->series.count; i++)
        if (string_equal(chart->series.items[i].name, name))
            return &chart->series.items[i];
    struct series series = {name, .colour = chart->series.count - 1};
    LIST_ADD(stack->arena, chart->series, series);
    return &chart->series.items[chart->series.count - 1];
}

static void add_piece(struct stack *stack, const char *name, double time_us) {
    if (!(time_us > 0))
        return;
    stack->end += time_us;
    struct point piece = {stack->total->x, .value = {time_us, NAN, NAN},
                          .status = stack->total->status, .case_name = stack->total->case_name,
                          .across = stack->end};
    struct series *series = series_named(stack, name);
    LIST_ADD(stack->arena, series->points, piece);
}

static void add_steps(struct stack *stack, const struct row *row) {
    EACH(step, row->steps)
        add_piece(stack, step->name, step->time.value);
    if (!row->steps.count)
        add_piece(stack, "kernel", row->time.value);
}

static void split_bar(const struct dataset *data, unsigned parts, struct chart *chart,
                      struct point *total) {
    const struct row *row = total->user_data;
    struct stack stack = {data->arena, chart, total, 0};
    double total_us = 0;
    for (enum breakdown_part part = 0; part < PART_COUNT; part++) {
        const struct column *column = dataset_column_of(data, part_measures[part]);
        double amount = value_real(dataset_cell(data, row, column));
        if (!(parts & 1U << part) || isnan(amount))
            continue;
        double time_us = part == PART_STEPS ? amount : 1e3 * amount;
        total_us += time_us;
        if (part == PART_STEPS)
            add_steps(&stack, row);
        else
            add_piece(&stack, part_names[part], time_us);
    }
    /* Only the steps have an interval, and only they decide which case is the fastest. */
    if (parts != PARTS_OF_STEPS) {
        total->value = (struct estimate){total_us > 0 ? total_us : NAN, NAN, NAN};
        total->is_fastest = false;
    }
    double high = total->value.high < 1.5 * total_us ? total->value.high : total_us;
    total->across = fmax(stack.end, high); /* where its caption starts */
}

void breakdown_split(const struct dataset *data, unsigned parts, struct chart *chart) {
    if (!chart->series.count)
        return;
    const struct series totals = chart->series.items[0];
    bool has_steps = false;
    EACH(total, totals.points)
        if (status_has_times(total->status)) {
            split_bar(data, parts, chart, total);
            const struct row *row = total->user_data;
            has_steps |= row->steps.count && parts & PARTS_OF_STEPS;
        }
    if (has_steps)
        LIST_ADD(data->arena, chart->notes,
                 "Steps are timed one at a time. The diamond and the number have them timed "
                 "together: gaps add to that, and overlap takes away.");
}
