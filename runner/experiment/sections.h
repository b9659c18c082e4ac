/* The keys of each section of an experiment file that describes work. */
#pragma once

#include "experiment/field.h"

extern const struct field experiment_fields[];
extern const struct field step_fields[];
extern const struct field copy_fields[];
extern const struct field buffer_fields[];
extern const struct field init_fields[];
extern const struct field random_fields[];
extern const struct field launch_fields[];
extern const struct field shape_fields[];
extern const struct field range_fields[];
extern const struct field work_fields[];

/* Whether a node is {from: ..., to: ...}, however incomplete. */
bool node_is_range(const struct node *node);

/* `base` as changed by a variant, setup or reference: maps merge, other values replace, ~ removes,
 * `where` adds, and `grid` and `items` displace each other. Either may be NULL. */
const struct node *section_merge(struct arena *arena, const struct node *base,
                                 const struct node *changes);
