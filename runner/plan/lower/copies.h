/* Adds the copies that a job's steps imply: between a buffer and its image, and between a buffer
 * and the host copy that a call with `memory: host` gets. */
#pragma once

#include "job/job.h"

/* Marks each argument whose buffer must be copied to or from its image first. Both hold the same
 * elements as a launch starts. */
void copies_mark_images(struct job *job, struct arena *arena);

/* Gives the job's last operation host copies of its buffers, and adds the copies around it. They
 * count as part of its step. */
void copies_stage_on_host(struct job *job, bool is_case, struct arena *arena);
