/* The user's `check`: a host function that judges a case's outputs. */
#pragma once

#include "worker/device/execution.h"

/* Sets the execution's `check`, if the job has one. Free it even if this fails. */
bool check_function_load(struct execution *exec, struct failure *failure);
void check_function_free(struct check_function *check); /* may be NULL */

/* Calls it on copies of the buffers, which it may change. */
bool check_function_call(struct execution *exec, struct failure *failure);
