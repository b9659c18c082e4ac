/* A case's inputs after the first. */
#pragma once

#include "job/job.h"
#include "job/measurement.h"

/* Whether some buffer starts with other values on that input than on the first. */
bool input_differs(const struct job *job, size_t input);

bool input_is_harder(const struct job *job, size_t input);

/* Makes a failure on that input `wrong`, and names the input. `with_advice` adds how to keep a
 * kernel from a harder input. A failure on the first input stays as it is. */
void input_explain(const struct job *job, size_t input, bool with_advice, struct failure *failure);
