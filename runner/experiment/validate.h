/* Checks the sections that inherit from each other: the top level, variants, setups, references
 * and steps. Private to experiment/. */
#pragma once

#include "experiment/yaml/node.h"

/* Returns the experiment without its x- keys, and with only known keys whose values are of the
 * right kind. A section that had an entry dropped is marked incomplete, as are those around it. */
const struct node *experiment_validate(struct arena *arena, const struct node *root,
                                       struct errors *errors);
