/* The state of a run, and the steps that `run` and `compare --rerun` share. */
#pragma once

#include "results/shard.h"
#include "run/load.h"
#include "run/run.h"
#include "supervisor/supervisor.h"

/* A zeroed one can be released. It must not move. */
struct run {
    struct arena arena;
    struct loaded_experiment loaded;
    struct shard shard;
    const char *folder;
    struct results results;
    struct journal journal;
    struct run_json run_json;
    struct supervisor supervisor;
};

/* Loads the experiment and chooses its devices. */
bool run_make_plan(struct run *run, const char *path, const struct run_options *options,
                   struct error *error);
/* Creates the results folder, with inputs/, run.json and the journal's list of cases. Returns
 * RUN_ENDED if it has. */
enum run_ending run_create_folder(struct run *run, string_list command, struct error *error);
/* Measuring happens between these two. The second must follow even if the first fails. */
bool run_start_supervisor(struct run *run, struct run_limits limits, struct error *error);
bool run_stop_supervisor(struct run *run, struct error *error);
void run_release(struct run *run);
