/* Writes what people read about a results folder: CSV files, figures, pages and a summary. */
#pragma once

#include "experiment/experiment.h"
#include "results/results.h"

/* Checks the experiment's plots, claims and published tables against the names that its cases will
 * have, before anything runs. Sets `files` to the paths that they name. */
bool report_check(const struct experiment *experiment, bool is_stored, parameter_columns settings,
                  struct arena *arena, string_list *files, struct error *error);

/* Writes the CSV files, figures and reports into the folder, and a summary to standard output.
 * Reads nothing but the folder. Sets the exit status that the results, or the error, call for.
 * A plot's `template` is the user's own program, and runs only if `runs_templates`. */
bool report_write(const char *path, bool runs_templates, enum exit_status *status,
                  struct error *error);
