/* The user's `check`: a host function that judges a case's outputs. */
#pragma once

#include "worker/execution.h"

struct check_function *check_function_new(struct trial *trial, struct failure *failure);
void check_function_free(struct check_function *check); /* may be NULL */

/* Calls it on copies of the buffers, which it may change. */
bool check_function_call(struct trial *trial, struct failure *failure);
