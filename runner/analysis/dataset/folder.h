/* A results folder, read back: its journal and its run.json. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "results/run_json.h"

struct results_folder {
    struct arena arena;
    const char *path;
    struct results results;
    struct dataset data;
    struct run_json run;
};

/* Release the folder even if this fails. */
bool results_folder_init(struct results_folder *folder, const char *path, struct error *error);
void results_folder_release(struct results_folder *folder);

/* Of the device that a row ran on; NaN if it is not on record. */
double results_folder_limit(const struct results_folder *folder, const struct row *row,
                            enum limit limit);
