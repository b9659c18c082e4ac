/* Keeps a run to one build of each kernel: what its compilers read goes into run.json and inputs/,
 * and must stay as it was. */
#pragma once

#include "supervisor/schedule.h"

struct supervisor;

/* A file that workers read where it is, since it is large or has an absolute path. */
struct watched_file {
    const char *path;
    uint64_t stamp;
};

/* A zeroed one is empty. */
struct watched_files {
    LIST(struct watched_file) files;
    struct hash_index seen;
};

/* Lets compilers and workers find the run's copy of the experiment's folder. */
void builds_use_inputs(struct supervisor *supervisor);
/* After a batch is compiled. Fails if a tool or a file is not the one that the run began with. */
bool builds_record(struct supervisor *supervisor, const struct batch *batch, struct error *error);
/* Fails if a watched file has changed. */
bool builds_check_files(const struct supervisor *supervisor, struct error *error);
