/* Orders a job's operations so that the host's calls overlap the device's work. */
#pragma once

#include "job/job.h"

/* The worker makes a call in the thread that also starts the other operations. So a call that runs
 * beside other streams moves behind their operations, with the rest of its own stream. Nothing
 * moves past an operation that waits for all streams. */
void calls_move_last(struct job *job, struct arena *arena);
