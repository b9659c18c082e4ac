/* Finds the output elements that a launch did not write. */
#pragma once

#include "worker/device/execution.h"

/* Finds the elements of out buffers that the last launch did not write, where there is no truth to
 * tell. One that equals its poison may be right, so the job runs again with another poison there.
 * Sets a list of indexes for each slot; the caller frees their items. */
bool find_unwritten(struct execution *exec, index_list *unwritten, struct failure *failure);
