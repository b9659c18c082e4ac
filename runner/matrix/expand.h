/* Goes through the combinations of a family's axes. */
#pragma once

#include "matrix/axis.h"
#include "matrix/family.h"

/* Calls `visit` with the family's point at each combination that passes `where`. */
bool family_expand(struct family *family,
                   bool (*visit)(void *context, struct family *family, struct error *error),
                   void *context, struct error *error);

/* The hash of the variant, the backend, the constants and the axis values at the point. */
bool family_case_hash(struct family *family, uint64_t *hash, struct error *error);
