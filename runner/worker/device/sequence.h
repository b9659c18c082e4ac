/* Starts a job's operations in their order: on their streams and devices, or as a graph. */
#pragma once

#include "worker/device/execution.h"

/* A single kernel is only started. Anything else is also waited for. */
bool sequence_start(struct execution *exec, unsigned timed_calls, struct failure *failure);

/* Fills the stacks and shared memory that the operation will get, if this launch poisons them. */
bool sequence_poison(struct execution *exec, size_t operation, struct failure *failure);

/* Copies each buffer that has an image: into it, or back if the image has the result. */
bool sequence_copy_images(const struct execution *exec, enum image_copy direction,
                          struct failure *failure);
