/* Checks a launch: the outputs are right, and the inputs and guards are unchanged. */
#pragma once

#include "worker/device/execution.h"

/* Checks the outputs, and moves on to the next poison pattern. Damage to inputs and guards stays,
 * so they need not be checked after every launch. */
bool check_launch(struct execution *exec, bool with_inputs_and_guards, struct failure *failure);
bool check_inputs_and_guards(struct execution *exec, struct failure *failure);
/* Checks the inputs and guards, and then loads an input with the next guard pattern. */
bool check_and_load_input(struct execution *exec, size_t input, struct failure *failure);

/* Runs and checks a case's first launches, untimed, with poisoned stacks and shared memory. */
bool check_first_launches(struct execution *exec, struct failure *failure);
/* Adds to a failure's reason what was different about its launch, and returns false. It may launch
 * the job again to find out. `private_word` is the failed launch's stack poison, or 0. */
bool check_explain(struct execution *exec, uint32_t private_word, struct failure *failure);
