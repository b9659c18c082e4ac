/* Evaluates a step's arguments. */
#pragma once

#include "plan/lower/job.h"

/* Also sets the image format of each of the job's buffers that is passed as an image. */
bool jobs_make_arguments(const struct job_maker *maker, const struct step *step, struct job *job,
                         argument_list *arguments, struct error *error);
