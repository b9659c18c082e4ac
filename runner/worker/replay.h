/* Compiles, launches and checks a case in the calling process and with no deadline, for a debugger,
 * a sanitizer or a profiler to watch. The host does the checks, and nothing is evicted or traced,
 * so only the experiment's kernels run. */
#pragma once

#include "worker/device/execution.h"

static const double REPLAY_DEADLINE_S = 1e9;

struct replay {
    LIST(struct job *) references; /* the setup and the reference, in order */
    struct job *job;
    const char *scratch; /* is removed before the first launch, which the process may not survive */
    unsigned launches;   /* they cycle through the job's inputs */
    bool poisons_stacks;
    bool is_sanitized; /* see struct device_info */
    /* Runs a job that needs Python. */
    bool (*run_hosted)(const struct replay *replay, struct job *job, struct failure *failure);
};

bool replay_run(const struct replay *replay, struct failure *failure);
/* The last part of a replay, for a worker that has the case ready. */
bool replay_launches(struct execution *exec, unsigned launches, bool poisons_stacks,
                     struct failure *failure);
