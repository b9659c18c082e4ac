/* From a plan, or from the folder of an unfinished run, to measurements and a report. */
#pragma once

#include "run/load.h"

#define LIMIT_FLAGS                                                                                \
    {"--jobs", "N", "the most compilers at once; by default one for each allowed core", false}, {  \
        "--wait-idle", "TIME", "wait for a busy device before each restart, up to TIME in all",    \
            false                                                                                  \
    }

/* How to go about it. Unlike a run's options, this may differ when it is resumed. */
struct run_limits {
    size_t jobs;
    double idle_wait_s;
};

bool run_limits_read(struct invocation *invocation, struct run_limits *limits, struct error *error);

/* `out` is NULL for a folder under results/. */
enum exit_status run_start(const struct invocation *invocation, const char *path,
                           const struct run_options *options, const char *out,
                           struct run_limits limits, struct error *error);
/* Unless `original` is NULL, the run must be of that experiment as it is now. */
enum exit_status run_resume(const char *folder, const char *original, struct run_limits limits,
                            struct error *error);

/* The process's exit status, which a signal overrides. */
int running_exit_status(enum exit_status status);
