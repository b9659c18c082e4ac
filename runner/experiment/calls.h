/* In a variant, a setup or a reference, `call: f` is short for `steps: [call: f]`. */
#pragma once

#include "experiment/node.h"

/* The experiment with each of those written out, or NULL. Its sections must have been checked. */
const struct node *calls_expand(struct arena *arena, const struct node *root, struct error *error);
