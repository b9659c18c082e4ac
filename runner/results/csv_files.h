/* Writes CSV by RFC 4180: cells, and the files results.csv, samples.csv and steps.csv. */
#pragma once

#include "results/results.h"

/* Writes one cell, after a comma unless it is the first of its line. Text that a spreadsheet
 * would take for a formula gets an apostrophe in front. */
void csv_cell(FILE *stream, bool is_first, struct value value);
void csv_end_line(FILE *stream);

/* A measured number, rounded to the digits that mean something. */
struct value csv_measured(struct value value);

/* A table ends with a NULL name. */
struct csv_column {
    const char *name, *type, *unit, *help;
};

extern const struct csv_column sample_columns[], step_columns[];

bool csv_write_results(const struct results *results, const char *path, struct error *error);
bool csv_write_samples(const struct results *results, const char *path, struct error *error);
/* Writes no file if no case has steps. */
bool csv_write_steps(const struct results *results, const char *path, struct error *error);
