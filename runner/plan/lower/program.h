/* Evaluates what a step compiles. */
#pragma once

#include "plan/lower/job.h"

/* The step's operation must be the job's last. */
struct program *jobs_make_program(const struct job_maker *maker, const struct step *step,
                                  const struct job *job, struct error *error);
