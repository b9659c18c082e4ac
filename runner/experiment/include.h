/* The key `include`: merges other files' keys into an experiment's. */
#pragma once

#include "experiment/yaml/node.h"

/* Makes the relative paths in an included file's keys start from `folder`. */
NEVER_NULL const struct node *include_move_paths(struct arena *arena, const struct node *root,
                                                 const char *folder);
/* The keys of `own` change those of `included`, as a variant's keys change the top level's. */
NEVER_NULL const struct node *include_merge(struct arena *arena, const struct node *included,
                                            const struct node *own);
