/* Compiles, launches and checks a case in the calling process and with no deadline, for a debugger,
 * a sanitizer or a profiler to watch. The host does the checks, and nothing is evicted or traced,
 * so only the experiment's kernels run. */
#pragma once

#include "job/device_info.h"

struct replay {
    LIST(struct job *) references; /* the setup and the reference, in order */
    struct job *job;
    const char *scratch; /* is removed before the first launch, which the process may not survive */
    unsigned launches;   /* they cycle through the job's inputs */
    bool poisons_stacks;
    bool is_sanitized; /* see struct device_info */
};

bool replay_run(const struct replay *replay, struct failure *failure);
