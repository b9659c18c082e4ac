/* The results as expressions see them: rows to select and group, and columns by name. */
#pragma once

#include "analysis/table/rows.h"
#include "experiment/fields.h"
#include "results/columns.h"

typedef LIST(const struct column *) key_list;

/* Everything that is made from a sheet lives in its arena. */
struct sheet {
    struct arena *arena;
    const struct results *results;
    row_list rows;
    column_list columns;     /* those of results.csv, then a flag for each warning: warned.NAME */
    struct expr_names names; /* a name's slot is its column's position */
    bool is_unfinished;      /* the run lacks cases, restarts or readings that it asked for */
};

void sheet_init(struct sheet *sheet, const struct results *results, struct arena *arena);
/* The same sheet with another arena, for work whose leavings are not kept. */
struct sheet sheet_in(const struct sheet *sheet, struct arena *arena);

const struct column *sheet_column(const struct sheet *sheet, const char *name); /* or NULL */
const struct column *sheet_measure(const struct sheet *sheet, enum column_id measure);
/* The columns that a node names, alone or in a list. NULL names none. */
bool sheet_keys(const struct sheet *sheet, const struct node *node, key_list *keys,
                struct error *error);
/* Backend and device. */
key_list sheet_device_keys(const struct sheet *sheet);
key_list sheet_variant_key(const struct sheet *sheet);
bool keys_contain(key_list keys, const struct column *column);

/* Empty if it has none. */
NEVER_NULL const char *column_unit(const struct column *column);
/* Whether the column holds 1 or 0, and so is a condition by itself. */
bool column_is_flag(const struct column *column);
/* Whether the column is the time, or a rate that follows from it. */
bool column_follows_time(const struct column *column);
struct value sheet_cell(const struct sheet *sheet, const struct row *row,
                        const struct column *column);
/* What the cell would be if the case took `time_us`. */
struct value sheet_cell_at(const struct sheet *sheet, const struct row *row,
                           const struct column *column, double time_us);

bool sheet_evaluate(const struct sheet *sheet, const struct expr *expr, const struct row *row,
                    double time_us, struct value *value, struct error *error);
/* The rows that meet the condition; all of them if it is NULL. */
bool sheet_select(const struct sheet *sheet, row_list rows, const struct expr *condition,
                  row_list *selected, struct error *error);

/* Rows that agree on every key. Groups and their rows keep the order of `rows`. */
group_list sheet_group(const struct sheet *sheet, row_list rows, key_list keys);
/* The rows that agree with `model` on every key. */
row_list sheet_alike(const struct sheet *sheet, row_list rows, const struct row *model,
                     key_list keys);

/* Whether cases that belong with these rows have not been measured. */
bool sheet_is_sample(const struct sheet *sheet, row_list rows);
