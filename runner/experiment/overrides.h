/* --set NAME=V1,V2: changes to an experiment from the command line. Private to experiment/. */
#pragma once

#include "experiment/yaml/node.h"

/* Returns `root` with the name set wherever the file gives it a value, in variants too. */
const struct node *override_apply(struct arena *arena, const struct node *root, const char *setting,
                                  struct error *error);
