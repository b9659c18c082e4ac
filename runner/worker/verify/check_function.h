/* Calls the user's `check`, a host function that decides whether a case's outputs are right. */
#pragma once

#include "worker/device/execution.h"

/* Sets the execution's `check`, if the job has one. Call this before execution_init, and free the
 * check even if this fails. */
bool check_function_load(struct execution *exec, struct failure *failure);
void check_function_free(struct check_function *check); /* may be NULL */

/* The function gets copies of the buffers, so it may change them. */
bool check_function_call(struct execution *exec, struct failure *failure);
