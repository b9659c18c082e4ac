/* Writes what people read about results: CSV files, figures, tables, pages and a summary. */
#pragma once

#include "experiment/experiment.h"
#include "report/suite.h"
#include "results/results.h"

/* Checks the experiment's plots, tables and claims before anything runs. `planned` has the names
 * that its cases will have, and may have the cases too. Sets `files` to the paths that they name.
 */
bool report_check(const struct experiment *experiment, bool is_stored, struct results *planned,
                  struct arena *arena, string_list *files, struct error *error);

struct report_options {
    const char *out;     /* the folder to write to; NULL for the results folder */
    const char *spec;    /* of many runs: a file with the keys that say how to report, or NULL */
    bool runs_templates; /* a plot's `template` is the user's own program */
    bool is_strict;
};

/* Writes a run's report, and prints its summary. Reads nothing but its folder. If there is a suite,
 * its last member gets the page and the tests. Returns the status that the results or the error
 * call for. */
enum exit_status report_write(const char *path, struct report_options options, struct suite *suite,
                              struct error *error);
/* Writes one report over many runs into `options.out`. The suite gets a member for each run, and
 * then begins one for this report. */
enum exit_status report_write_many(string_list paths, struct report_options options,
                                   struct suite *suite, struct error *error);
