/* Chooses the inputs that a case is checked and timed on. Private to supervisor/.
 *
 * Every case gets a first and a second input, and a reduction a third. Each further input costs a
 * run of the reference, so it is made only when a worker asks for it. */
#pragma once

#include "supervisor/references.h"

enum { MAX_INPUTS = 3 + UNSEEN_SAMPLES };

struct case_inputs {
    /* `ok`, or why the case cannot be measured. Pending without a reason until its references run.
     */
    struct prerequisite result;
    struct job *job;               /* the case's job, with all inputs */
    const struct job *reference;   /* the first input's; may be NULL */
    struct draw draws[MAX_INPUTS]; /* one for each input; or of a failed also_check */
};

bool inputs_prepare(const struct preparation *preparation, struct case_inputs *inputs);
/* Removes the files of the inputs that served only this measurement. */
void inputs_discard(const struct case_inputs *inputs);

/* Whether the case has been granted the inputs that a worker asked for with `need`. */
bool inputs_include(const struct preparation *preparation, enum need need);
/* Grants those inputs, from the next batch on. */
void inputs_grant(const struct preparation *preparation, enum need need);
