/* Finds the experiments or the results in a folder that is named on the command line. */
#pragma once

#include "base/error.h"

/* Replaces each folder with its YAML files. Leaves out, and names on standard error, those that
 * another includes and those that only say how to report. */
bool operands_find_experiments(struct arena *arena, string_list operands, string_list *paths,
                               struct error *error);

/* The results folders in and below `folder`, in the order of their names. A path that holds none is
 * returned itself, so that opening it gives the error. */
string_list operands_find_runs(struct arena *arena, const char *folder);

/* The names of the experiments in a suite's results. Each is a results folder, or has a `latest`.
 * Empty if `folder` is no such suite. */
string_list operands_find_members(struct arena *arena, const char *folder);
/* A suite's results list its experiments, so that one that left no folder is not forgotten. */
bool operands_list_members(struct arena *arena, const char *folder, string_list names,
                           struct error *error);
/* The paths of the listed experiments that have no results. */
string_list operands_find_missing(struct arena *arena, const char *folder);
NEVER_NULL const char *operands_member_path(struct arena *arena, const char *folder,
                                            const char *name);
