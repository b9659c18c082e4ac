/* The `observe` key. */
#pragma once

#include "experiment/yaml/node.h"

/* The names that it lists, each once and in lower case. `node` may be NULL. */
bool observe_read(struct arena *arena, const struct node *node, string_list *names,
                  struct error *error);
