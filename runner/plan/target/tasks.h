/* A target's tasks: the tree of steps of each, what the steps inherit, and their backends. */
#pragma once

#include "plan/target/target.h"

/* Sets the target's `tasks`, with each step's sections, kind and scope. */
void target_choose_tasks(struct target *target, enum backend_id backend, struct errors *errors);

/* A key's value or, if that is a map from backends, its value for this one. NULL if it has none. */
bool section_for_backend(struct arena *arena, const struct node *section, const char *key,
                         enum backend_id backend, const struct node **value, struct error *error);
/* Which backends have a source for the section's kernel, or for each of its steps. Paths start
 * from `folder`. */
bool section_runs_on(const char *folder, const struct node *section, bool *runs,
                     struct error *error);
/* Which backends a section's `backend` names; all of them if it has none. */
bool section_backends(struct arena *arena, const struct node *section, bool *chosen,
                      struct error *error);
