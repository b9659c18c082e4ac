#include "report/plots/series.h"

#include <stdlib.h>

#include "analysis/dataset/describe.h"

size_t series_colour(const struct dataset *data, key_list by, const struct row *row,
                     size_t position) {
    const struct parameter_column *setting = by.count == 1 ? by.items[0]->parameter : NULL;
    if (!setting || !setting->words.count || setting->words.count >= CHART_COLOURS)
        return position;
    value_list values = column_values(data, data->rows, by.items[0]);
    EACH(value, values)
        if (value->kind != VALUE_WORD || strings_find(setting->words, value->word) < 0)
            return position;
    int found = strings_find(setting->words,
                             value_string(data->arena, dataset_cell(data, row, by.items[0])));
    return found < 0 ? setting->words.count : (size_t)found;
}

struct ordering {
    const struct dataset *data;
    const struct column *key;
};

static int by_key(const void *a, const void *b, void *context) {
    const struct ordering *ordering = context;
    const struct row *p = ((const row_list *)a)->items[0], *q = ((const row_list *)b)->items[0];
    struct value x = dataset_cell(ordering->data, p, ordering->key),
                 y = dataset_cell(ordering->data, q, ordering->key);
    if (value_is_number(x) != value_is_number(y))
        return value_is_number(y) - value_is_number(x);
    return value_is_number(x) ? value_order(x, y) : (p > q) - (p < q);
}

static const char *name_of(const struct dataset *data, row_list rows, row_list group, key_list by) {
    const char *name =
        by.count == 1 ? value_string(data->arena, dataset_cell(data, group.items[0], by.items[0]))
                      : describe_row(data, group.items[0], by);
    bool applies = *name || !by.count;
    return applies ? name : describe_rows(data, group, axes_varying(data, rows));
}

group_list series_begin(const struct dataset *data, row_list rows, key_list by,
                        struct chart *chart) {
    group_list groups = dataset_group(data, rows, by);
    if (by.count == 1) {
        qsort_r(groups.items, groups.count, sizeof *groups.items, by_key,
                &(struct ordering){data, by.items[0]});
        chart->legend_title = by.items[0]->name;
    }
    EACH(group, groups) {
        size_t colour = series_colour(data, by, group->items[0], chart->series.count);
        LIST_ADD(data->arena, chart->series,
                 (struct series){name_of(data, rows, *group, by), .colour = colour});
    }
    return groups;
}

bool series_try_axis(const struct dataset *data, row_list rows, key_list *by,
                     const struct column *axis) {
    LIST_ADD(data->arena, *by, axis);
    bool fits = dataset_group(data, rows, *by).count <= CHART_COLOURS;
    by->count -= !fits;
    return fits;
}
