/* Checks the sections that inherit from each other: the top level, variants, setups, references
 * and steps. Private to experiment/. */
#pragma once

#include "experiment/yaml/node.h"

/* The experiment without its x- keys, and with every key of those sections known and of the right
 * kind. Whatever has lost something to an error is marked, and so are the sections around it. */
const struct node *experiment_validate(struct arena *arena, const struct node *root,
                                       struct errors *errors);
