/* Evaluates a step's arguments, its stream, and its launch or the region that it copies. */
#pragma once

#include "plan/lower/job.h"

bool jobs_make_operation(const struct job_maker *maker, const struct step *step, struct job *job,
                         struct operation *operation, struct error *error);
