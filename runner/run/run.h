/* Carries out one run: loads the experiment, opens its results folder, and measures what the
 * journal lacks. The caller reports on the folder. */
#pragma once

#include "results/run_json.h"

/* Unlike a run's options, these may differ when it is resumed. */
struct run_limits {
    size_t jobs;        /* the most compilers at once */
    double idle_wait_s; /* the longest to wait for busy devices, in all */
};

struct run_request {
    const char *path;   /* of the experiment; NULL to resume whatever run is in `folder` */
    const char *folder; /* NULL for a new one under results/ */
    bool may_resume;    /* if `folder` holds the start of this same run */
    struct run_options options;
    struct run_limits limits;
    string_list command; /* for run.json */
};

/* Every ending except RUN_ENDED comes with an error. */
enum run_ending {
    RUN_REFUSED,     /* the experiment or the folder is not valid */
    RUN_NOT_STARTED, /* the folder could not be written */
    RUN_FAILED,      /* a problem of the machine left cases pending */
    RUN_MET_MISTAKE, /* a search ended, but skipped combinations that the experiment gets wrong */
    RUN_ENDED,       /* nothing is left to measure, or a signal arrived */
};

struct run_result {
    enum run_ending ending;
    const char *folder; /* NULL unless measuring began */
    bool saw_busy_device;
    struct run *run;
};

struct run_result run_experiment(const struct run_request *request, struct error *error);
/* Unlocks the folder, and waits for the workers to exit. Report first, so that the two overlap. */
void run_result_release(struct run_result *result);
