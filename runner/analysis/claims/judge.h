/* Judges a claim: a verdict for each of its groups, with the evidence in words. */
#pragma once

#include "analysis/claims/claim.h"

/* Adds the claim's result to `claims`, with the picks and expected failures behind it. */
bool claim_judge(const struct dataset *data, const struct claim *claim,
                 struct claim_results *claims, struct error *error);
