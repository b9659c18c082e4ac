/* Gives each case the baseline that its speed-up is measured against. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "experiment/experiment.h"

/* If the experiment has a `baseline`, adds the speed-up's columns to `results` and to `data`, its
 * dataset. `picks` gets the baselines whose times need fresh restarts; it may be NULL. */
bool baseline_apply(struct dataset *data, struct results *results,
                    const struct experiment *experiment, row_list *picks, struct error *error);
/* Whether the experiment's baseline is a condition that has this name. */
bool baseline_names(const struct experiment *experiment, const char *name);
