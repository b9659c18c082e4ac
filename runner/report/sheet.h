/* The results as expressions see them: rows to select and group, and columns by name. */
#pragma once

#include "experiment/field.h"
#include "results/columns.h"

typedef LIST(const struct row *) row_list;
typedef LIST(row_list) group_list;
typedef LIST(const struct column *) key_list;

/* Everything that is made from a sheet lives in its arena. */
struct sheet {
    struct arena *arena;
    const struct results *results;
    row_list rows;
    column_list columns;     /* those of results.csv, then a flag for each warning: warned.NAME */
    struct expr_names names; /* a name's slot is its column's position */
};

void sheet_init(struct sheet *sheet, const struct results *results, struct arena *arena);

const struct column *sheet_column(const struct sheet *sheet, const char *name); /* or NULL */
/* The columns that a node names, alone or in a list. NULL names none. */
bool sheet_keys(const struct sheet *sheet, const struct node *node, key_list *keys,
                struct error *error);
/* Backend and device. */
key_list sheet_device_keys(const struct sheet *sheet);
bool keys_contain(key_list keys, const struct column *column);

/* Whether the column holds 1 or 0, and so is a condition by itself. */
bool column_is_flag(const struct column *column);
/* Whether the column is the time, or a rate that follows from it. */
bool column_follows_time(const struct column *column);
struct value sheet_cell(const struct sheet *sheet, const struct row *row,
                        const struct column *column);
/* What the cell would be if the case took `time_us`. */
struct value sheet_cell_at(const struct sheet *sheet, const struct row *row,
                           const struct column *column, double time_us);

/* Parses and binds. A NULL node gives a NULL expression. */
bool sheet_expr(const struct sheet *sheet, const struct node *node, struct expr **expr,
                struct error *error);
bool sheet_evaluate(const struct sheet *sheet, const struct expr *expr, const struct row *row,
                    double time_us, struct value *value, struct error *error);
/* The rows that meet the condition; all of them if it is NULL. */
bool sheet_select(const struct sheet *sheet, row_list rows, const struct expr *condition,
                  row_list *selected, struct error *error);

/* Rows that agree on every key. Groups and their rows keep the order of `rows`. */
group_list sheet_group(const struct sheet *sheet, row_list rows, key_list keys);
/* The same, for rows that `hash` gives the same number. */
group_list rows_group(struct arena *arena, row_list rows, uint64_t (*hash)(const struct row *));
uint64_t row_rivals(const struct row *row);
uint64_t row_problem(const struct row *row);

row_list rows_where(struct arena *arena, row_list rows, bool (*wanted)(enum status));
/* The fastest; where none has times, the one whose status says most. NULL for no rows. */
const struct row *rows_fastest(row_list rows);
/* A copy with the fastest first, and those without times last. */
row_list rows_by_time(struct arena *arena, row_list rows);
