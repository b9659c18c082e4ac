/* A new results folder. A run never reuses or overwrites another's. */
#pragma once

#include "base/error.h"

/* `chosen` if that is new or empty; for NULL, results/NAME/TIMESTAMP, which `latest` then links to.
 */
const char *results_folder_create(struct arena *arena, const char *chosen, const char *name,
                                  struct error *error);
