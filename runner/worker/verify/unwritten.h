/* Finds the output elements that a launch did not write. */
#pragma once

#include "worker/device/execution.h"

/* For outputs without expected values. An element that equals its poison may be right, so the job
 * runs again with another poison there. Sets a list for each buffer; the caller frees the items. */
bool find_unwritten(struct execution *exec, index_list *unwritten, struct failure *failure);
