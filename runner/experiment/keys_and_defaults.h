/* The keys of each section of an experiment file that describes work. */
#pragma once

#include "experiment/fields.h"

extern const struct field experiment_fields[];
extern const struct field step_fields[];
extern const struct field copy_fields[];
extern const struct field tensor_map_fields[];
extern const struct field image_fields[];
extern const struct field buffer_fields[];
extern const struct field init_fields[];
extern const struct field random_fields[];
extern const struct field normal_fields[];
extern const struct field launch_fields[];
extern const struct field shape_fields[];
extern const struct field range_fields[];
extern const struct field work_fields[];

enum call_memory { MEMORY_DEVICE, MEMORY_HOST, MEMORY_COUNT };
extern const char *const memory_names[MEMORY_COUNT];
enum { ARITHMETIC_PLAIN, ARITHMETIC_TENSOR, ARITHMETIC_COUNT };
extern const char *const arithmetic_names[ARITHMETIC_COUNT];

enum element_order { ORDER_FIXED, ORDER_ANY, ORDER_COUNT };
extern const char *const order_names[ORDER_COUNT];

/* Whether a node is {from: ..., to: ...}, however incomplete. */
bool node_is_range(const struct node *node);
bool node_is_axis(const struct node *node);  /* a list or a range */
bool node_is_tuple(const struct node *node); /* a map that is no range */
/* The first item of a list of tuples, or else NULL. */
const struct node *node_first_tuple(const struct node *node);
