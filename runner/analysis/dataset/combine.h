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

/* Equal for one case in all runs of its experiment. A search tries other cases in each run, so all
 * its cases of one problem are equal. */
uint64_t row_across_runs(const struct results *results, const struct row *row);
/* Leaves out a case if a later run has it too, on such a device and with the same `keys`. */
row_list rows_of_last_runs(const struct dataset *data, row_list rows, key_list keys);
