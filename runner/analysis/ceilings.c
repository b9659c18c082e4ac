#include "analysis/ceilings.h"

#include <math.h>

#include "analysis/dataset/describe.h"

static uint64_t row_ceiling(const struct row *row) {
    return (uintptr_t)row->ceiling;
}

static int by_height(const void *a, const void *b) {
    const struct row *p = *(const struct row *const *)a, *q = *(const struct row *const *)b;
    double x = fmax(p->ceiling->gflop_per_s, p->ceiling->gb_per_s),
           y = fmax(q->ceiling->gflop_per_s, q->ceiling->gb_per_s);
    return x != y ? (x < y) - (x > y) : (p > q) - (p < q);
}

/* A row for each ceiling. */
static row_list distinct(const struct dataset *data, row_list rows) {
    group_list groups = rows_group(data->arena, rows, row_ceiling);
    row_list firsts = {0};
    EACH(group, groups) {
        const struct ceiling *ceiling = group->items[0]->ceiling;
        if (ceiling->gb_per_s > 0 || ceiling->gflop_per_s > 0)
            LIST_ADD(data->arena, firsts, group->items[0]);
    }
    LIST_SORT(firsts, by_height);
    return firsts;
}

roof_list ceilings_of(const struct dataset *data, row_list rows) {
    row_list firsts = distinct(data, rows);
    key_list devices = dataset_device_keys(data);
    key_list keys =
        LIST_FILTER(data->arena, axis, axes_varying(data, firsts),
                    keys_contain(devices, *axis) || string_equal((*axis)->name, "threads"));
    roof_list roofs = {0};
    EACH(row, firsts) {
        struct text name = {0};
        text_add(&name, describe_row(data, *row, keys));
        struct arithmetic arithmetic = (*row)->summary.arithmetic;
        if ((arithmetic.is_tensor || arithmetic.type != TYPE_FLOAT) &&
            (*row)->ceiling->gflop_per_s > 0) {
            text_add_item(&name, ", ", dtypes[arithmetic.type].name);
            text_add(&name, arithmetic.is_tensor ? " on tensor cores" : "");
        }
        LIST_ADD(data->arena, roofs, (struct roof){*row, text_finish(&name, data->arena)});
    }
    return roofs;
}
