/* A dataset: the results as rows to select and group, and columns that expressions can name. */
#pragma once

#include "analysis/dataset/rows.h"
#include "experiment/fields.h"
#include "results/columns.h"

typedef LIST(const struct column *) key_list;

/* Everything that is made from a dataset lives in its arena. */
struct dataset {
    struct arena *arena;
    const struct results *results;
    row_list rows;
    column_list columns;       /* those of results.csv, then a flag for each warning: warned.NAME */
    struct expr_names names;   /* a name's slot is its column's position */
    bool is_unfinished;        /* the run lacks cases, restarts or readings that it asked for */
    const struct node *labels; /* the names to show in place of values and columns; may be NULL */
};

void dataset_init(struct dataset *data, const struct results *results, struct arena *arena);
/* The same dataset with another arena, for temporary work. */
struct dataset dataset_with_arena(const struct dataset *data, struct arena *arena);

const struct column *dataset_column(const struct dataset *data, const char *name); /* or NULL */
const struct column *dataset_column_of(const struct dataset *data, enum column_id measure);
/* The name to show for a value or a column. NULL for NULL. */
const char *dataset_label(const struct dataset *data, const char *name);
/* The columns that a node names, alone or in a list. NULL names none. */
bool dataset_keys(const struct dataset *data, const struct node *node, key_list *keys,
                  struct error *error);
/* Backend and device. */
key_list dataset_device_keys(const struct dataset *data);
key_list dataset_variant_key(const struct dataset *data);
bool keys_contain(key_list keys, const struct column *column);

/* Empty if the column has no unit. */
NEVER_NULL const char *column_unit(const struct column *column);
/* Whether the column holds 1 or 0, and so is a condition by itself. */
bool column_is_flag(const struct column *column);
/* Whether the column is the time, or a rate that follows from it. */
bool column_follows_time(const struct column *column);
/* Whether the column is the variant, the backend or the device. */
bool column_names_target(const struct dataset *data, const struct column *column);
bool column_is_variant(const struct dataset *data, const struct column *column);
struct value dataset_cell(const struct dataset *data, const struct row *row,
                          const struct column *column);
/* What the cell would be if the case took `time_us`. */
struct value dataset_cell_at(const struct dataset *data, const struct row *row,
                             const struct column *column, double time_us);
/* A rate of the row and its interval, if the case took `time`. */
struct estimate row_rate(const struct row *row, enum column_id rate, struct estimate time);

enum use { USE_ANY, USE_NUMBER, USE_CONDITION };

/* Binds an expression's names to the columns, and checks that it suits its use. */
bool dataset_bind(const struct dataset *data, struct expr *expr, enum use use, struct error *error);
/* Parses, binds and checks an expression. A NULL node gives a NULL expression. */
bool dataset_read_expr(const struct dataset *data, const struct node *node, enum use use,
                       struct expr **expr, struct error *error);
/* The first name in the expression that is a result, not a setting; NULL if there is none. */
const struct expr *dataset_find_measure(const struct dataset *data, const struct expr *expr);
/* The value to plot for a row, if the case took `time_us`. */
bool dataset_evaluate(const struct dataset *data, const struct expr *expr, const struct row *row,
                      double time_us, struct value *value, struct error *error);
/* The value to plot for a row, and the interval that follows from its time's. A case without times
 * has no value, whatever else is known about it. */
bool dataset_estimate(const struct dataset *data, const struct expr *expr, const struct row *row,
                      struct estimate *estimate, struct error *error);
/* The rows that meet the condition; all of them if it is NULL. */
bool dataset_select(const struct dataset *data, row_list rows, const struct expr *condition,
                    row_list *selected, struct error *error);

/* Rows that agree on every key. Groups and their rows keep the order of `rows`. */
group_list dataset_group(const struct dataset *data, row_list rows, key_list keys);
/* The same groups, by each key in turn: numbers ascending, then words as they come. */
group_list dataset_group_sorted(const struct dataset *data, row_list rows, key_list keys);
/* The rows that agree with `model` on every key. */
row_list dataset_alike(const struct dataset *data, row_list rows, const struct row *model,
                       key_list keys);

/* Whether there is a baseline, and no parameter has taken the name of the column `speedup`. */
bool dataset_has_speedups(const struct dataset *data);
/* Whether these rows are only some of their cases, as in a search or an unfinished run. */
bool dataset_is_sample(const struct dataset *data, row_list rows);
