/* What must be true after a launch. */
#pragma once

#include "worker/trial.h"

/* Checks the outputs; `with_rest` adds that inputs and guards are unchanged. Damage to those
 * stays, so it need not be looked for after every launch. */
bool check_launch(struct trial *trial, bool with_rest, struct failure *failure);
/* Only that inputs and guards are unchanged, on the host. */
bool check_rest(struct trial *trial, struct failure *failure);

/* Finds the elements of out buffers that the last launch did not write, where there is no truth to
 * tell. One that equals its poison may be right, so the job runs again with another poison there.
 * Sets a list of indexes for each slot; the caller frees their items. */
bool find_unwritten(struct trial *trial, index_list *unwritten, struct failure *failure);
