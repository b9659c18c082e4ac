/* Evaluates a target's buffers, for the first input or for another draw. */
#pragma once

#include "plan/lower/job.h"

bool jobs_make_buffer(const struct job_maker *maker, const struct buffer_spec *spec,
                      struct buffer *buffer, struct error *error);
/* These give the buffers the draw's values: jobs_redraw before the setup, and jobs_harden after. */
void jobs_redraw(const struct job_maker *maker, struct buffer *buffers);
void jobs_harden(const struct job_maker *maker, struct buffer *buffers);
