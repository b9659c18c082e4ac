/* What must be true after a launch. */
#pragma once

#include "worker/device/execution.h"

/* Checks the outputs, and moves on to the next poison. `with_rest` adds that inputs and guards are
 * unchanged. Damage to those stays, so it need not be looked for after every launch. */
bool check_launch(struct execution *exec, bool with_inputs_and_guards, struct failure *failure);
/* Only that inputs and guards are unchanged. */
bool check_inputs_and_guards(struct execution *exec, struct failure *failure);
/* Does that, and then loads an input with the next guards. */
bool check_and_load_input(struct execution *exec, size_t input, struct failure *failure);

/* The first launches of a case: untimed, from poisoned stacks and shared memory, and checked. */
bool check_first_launches(struct execution *exec, struct failure *failure);
/* Adds to a failure's reason what was different about its launch, which had `private_word` as its
 * poison, or 0. To find out, it may launch the job again. Is false. */
bool check_explain(struct execution *exec, uint32_t private_word, struct failure *failure);
