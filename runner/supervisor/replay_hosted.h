/* For `replay`: a job that needs Python cannot run in ksweep's own process. */
#pragma once

#include "worker/replay.h"

/* Runs the job in a worker that the interpreter hosts, and passes on what that prints. */
bool replay_in_interpreter(const struct replay *replay, struct job *job, struct failure *failure);
