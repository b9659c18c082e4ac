/* For `baseline: reference`: makes variants that time the references. */
#pragma once

#include "experiment/experiment.h"

/* Adds such a variant for each variant that may have a problem of its own. */
bool reference_variants_add(struct experiment *experiment, struct error *error);
/* Whether `baseline: reference` added the variant of this name. */
bool reference_variant_is(const struct experiment *experiment, struct value name);
