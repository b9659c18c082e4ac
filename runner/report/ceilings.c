#include "report/ceilings.h"

#include <math.h>
#include <stdlib.h>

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
    if (firsts.items)
        qsort(firsts.items, firsts.count, sizeof *firsts.items, by_height);
    return firsts;
}

roof_list ceilings_of(const struct dataset *data, row_list rows) {
    row_list firsts = distinct(data, rows);
    key_list keys = {0}, axes = axes_varying(data, firsts), devices = dataset_device_keys(data);
    EACH(axis, axes)
        if (keys_contain(devices, *axis) || string_equal((*axis)->name, "threads"))
            LIST_ADD(data->arena, keys, *axis);
    roof_list roofs = {0};
    EACH(row, firsts) {
        struct text name = {0};
        text_add(&name, describe_row(data, *row, keys));
        if ((*row)->summary.has_doubles && (*row)->ceiling->gflop_per_s > 0)
            text_add_item(&name, ", ", "double");
        LIST_ADD(data->arena, roofs, (struct roof){*row, text_finish(&name, data->arena)});
    }
    return roofs;
}

/* Such as "3100 GB/s and 51000 GFLOP/s", before its name if it has one. */
static const char *describe_roof(struct arena *arena, const struct roof *roof) {
    const struct ceiling *ceiling = roof->row->ceiling;
    const char *memory = describe_measure(arena, COLUMN_GB_PER_S, ceiling->gb_per_s);
    const char *arithmetic = describe_measure(arena, COLUMN_GFLOP_PER_S, ceiling->gflop_per_s);
    return arena_format(arena, "%s%s%s%s", memory, *memory && *arithmetic ? " and " : "",
                        arithmetic, *roof->name ? arena_format(arena, " (%s)", roof->name) : "");
}

static bool share_a_device(const struct row *a, const struct row *b) {
    const struct value *p = a->summary.parameters, *q = b->summary.parameters;
    return value_equal(p[PARAMETER_BACKEND], q[PARAMETER_BACKEND]) &&
           value_equal(p[PARAMETER_DEVICE], q[PARAMETER_DEVICE]);
}

void ceilings_add_line(const struct dataset *data, struct document *document) {
    roof_list roofs = ceilings_of(data, data->rows);
    string_list highest = {0};
    EACH(roof, roofs) {
        const struct roof *first = roofs.items;
        while (!share_a_device(first->row, roof->row))
            first++;
        if (first == roof)
            LIST_ADD(data->arena, highest, describe_roof(data->arena, roof));
    }
    if (highest.count)
        document_add(document, BLOCK_PARAGRAPH, "Ceilings: %s",
                     strings_join(data->arena, highest, "; "));
}

void ceilings_add_table(const struct dataset *data, struct document *document) {
    roof_list roofs = ceilings_of(data, data->rows);
    struct arena *arena = data->arena;
    struct table table = {.arena = arena};
    table_add_column(&table, "of", false);
    table_add_column(&table, "memory", true);
    table_add_column(&table, "arithmetic", true);
    EACH(roof, roofs) {
        const struct ceiling *ceiling = roof->row->ceiling;
        table_add_row(&table, TONE_PLAIN, false);
        table_add_text(&table, roof->name);
        table_add_number(&table, describe_measure(arena, COLUMN_GB_PER_S, ceiling->gb_per_s),
                         ceiling->gb_per_s);
        table_add_number(&table, describe_measure(arena, COLUMN_GFLOP_PER_S, ceiling->gflop_per_s),
                         ceiling->gflop_per_s);
    }
    if (roofs.count)
        document_add(document, BLOCK_HEADING, "Measured ceilings");
    document_add_table(document, table);
}
