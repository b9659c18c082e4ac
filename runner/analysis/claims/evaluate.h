/* One test of a claim, with a case in the place of each subject. Private to claim/. */
#pragma once

#include "analysis/claims/claim.h"

struct claim_bindings {
    const struct dataset *data;
    const struct claim *claim;
    /* Copies, so that a pick can have its fresh time. The first is zeroed if it is not needed. */
    struct row rows[1 + CLAIM_MAX_PICKS];
};

bool subject_reads_time(const struct claim_subject *subject);

/* `holds` or `fails` if that is so wherever the times lie in their intervals, else `inconclusive`;
 * `not run` if it needs a measure that a case lacks. */
bool claim_test(const struct claim_bindings *bindings, enum verdict *verdict, struct error *error);
