/* What must be true after a launch. */
#pragma once

#include "worker/execution.h"

/* Checks the outputs, and moves on to the next poison. `with_rest` adds that inputs and guards are
 * unchanged. Damage to those stays, so it need not be looked for after every launch. */
bool check_launch(struct trial *trial, bool with_rest, struct failure *failure);
/* Only that inputs and guards are unchanged. */
bool check_rest(struct trial *trial, struct failure *failure);
/* Does that, and then loads an input with the next guards. */
bool check_and_load_input(struct trial *trial, size_t input, struct failure *failure);

/* The first launches of a case: untimed, from poisoned stacks and shared memory, and checked. */
bool check_first_launches(struct trial *trial, struct failure *failure);
/* Adds to a failure's reason what was different about its launch, which had `private_word` as its
 * poison, or 0. To find out, it may launch the job again. Is false. */
bool check_explain(struct trial *trial, uint32_t private_word, struct failure *failure);

/* Finds the elements of out buffers that the last launch did not write, where there is no truth to
 * tell. One that equals its poison may be right, so the job runs again with another poison there.
 * Sets a list of indexes for each slot; the caller frees their items. */
bool find_unwritten(struct trial *trial, index_list *unwritten, struct failure *failure);
