/* Chooses the inputs that a case is checked and timed on. Private to supervisor/.
 *
 * Every case gets a first and a second input, and a reduction a third. What only some cases need
 * costs more runs of the reference, so it is made when a worker has asked for it. */
#pragma once

#include "supervisor/references.h"

enum { MAX_INPUTS = 3 + UNSEEN_SAMPLES };

struct case_inputs {
    /* `ok`, or why the case cannot be measured. Pending without a reason if a helper has yet to
     * run. */
    struct prerequisite result;
    struct job *job;               /* with all of them */
    const struct job *reference;   /* of the first; may be NULL */
    struct draw draws[MAX_INPUTS]; /* of each; the first is that of a failure under also_check */
};

bool inputs_prepare(const struct preparation *preparation, struct case_inputs *inputs);
/* Removes the files of the inputs that served only this measurement. */
void inputs_discard(const struct case_inputs *inputs);

/* Whether the case has been granted that. */
bool inputs_include(const struct preparation *preparation, enum need need);
/* Grants it, from the next batch on. */
void inputs_grant(const struct preparation *preparation, enum need need);
