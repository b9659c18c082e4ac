/* A quantity: an expression that a plot or a table shows, with its name and unit. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "render/chart/chart.h"

struct quantity {
    struct expr *expr;       /* NULL for no quantity */
    const char *text;        /* as written */
    const char *name, *unit; /* for people; the unit may be empty */
    struct dimension dimension;
};

/* The name of a table's last row, or of a plot's last group of bars. */
#define MEAN_NAME "geomean"
extern const char *const mean_names[2];

struct quantity quantity_of(const struct dataset *data, const struct column *column);
/* It has no expression if the results lack that column. */
struct quantity quantity_of_measure(const struct dataset *data, enum column_id measure);
/* For a NULL node, `quantity` stays as it is. */
bool quantity_read(const struct dataset *data, const struct node *node, enum use use,
                   struct quantity *quantity, struct error *error);
bool quantity_is_speedup(const struct dataset *data, const struct quantity *quantity);
/* A sentence that says what the quantity's values and intervals are. */
NEVER_NULL const char *quantity_interval_note(const struct dataset *data,
                                              const struct quantity *quantity);

/* Reads the key `mean` of a plot or a table. */
bool mean_read(const struct node *node, bool *has_mean, struct error *error);
/* Says that a mean covers only some rows. NULL if it covers all. */
const char *mean_omission(struct arena *arena, size_t covered, size_t all, const char *noun);
