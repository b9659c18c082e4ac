/* The one rule by which a section inherits from the one around it. */
#pragma once

#include "experiment/yaml/node.h"

/* `base` as changed by a variant, setup or reference: maps merge, other values replace, ~ removes,
 * `where` adds, and `grid` and `items` displace each other. Either may be NULL. */
const struct node *section_merge(struct arena *arena, const struct node *base,
                                 const struct node *changes);
