/* Valid YAML that does not mean what its writer meant. Private to experiment/. */
#pragma once

#include "experiment/yaml/node.h"

/* A scalar outside quotes, whose own quotes are curly or whose spaces are not spaces. */
bool pitfalls_check_scalar(const struct node *node, struct error *error);
/* Inside [] or {}, YAML splits f(a, b) at the comma without complaint. */
bool pitfalls_check_call(const struct node *node, struct error *error);
/* It splits 1,000,000 and 0,5 too. Refuses those in such a list or map, and joins their parts. */
void pitfalls_check_numbers(struct arena *arena, struct node *node, struct errors *errors);
