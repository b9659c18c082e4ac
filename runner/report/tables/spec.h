/* Reads `tables`: which columns of the results make a table's rows, columns and cells. */
#pragma once

#include "analysis/analysis.h"
#include "report/quantity/quantity.h"

enum { SIGNIFICANT_DIGITS = -1 };

struct table_spec {
    const char *name;       /* of its files */
    key_list rows, columns; /* without `rows`, the axes that `columns` leaves */
    LIST(struct quantity) values;
    struct expr *cases;
    int decimals; /* or SIGNIFICANT_DIGITS */
    bool has_mean;
    bool shows_intervals, shows_mean_interval;
};

typedef LIST(struct table_spec) table_specs;

extern const struct field table_fields[];

bool table_specs_read(const struct analysis_spec *spec, table_specs *tables, struct error *error);
/* The table of an experiment that has a baseline, but no `tables`. */
struct table_spec speedup_table_spec(const struct dataset *data);
