/* Joins the results of many runs into one table. */
#pragma once

#include "analysis/dataset/folder.h"

/* The parameters that joined results have after the variant, the backend and the device. */
enum {
    PARAMETER_EXPERIMENT = PARAMETER_DEVICE + 1,
    PARAMETER_RUN,
    PARAMETER_HOST,
    PARAMETER_COMMIT,
    PARAMETER_STARTED,
    PARAMETER_SOURCES, /* hidden: a hash of the run's input files */
    PARAMETER_FIRST_OWN,
};

typedef LIST(const struct results_folder *) folder_pointers;

/* Fills the empty `all` with the rows of each run in turn. They borrow from the runs. Cases of
 * different experiments have different problems, unless `shares_problems`. */
void results_combine(folder_pointers runs, bool shares_problems, struct results_folder *all);
