/* Makes a journal's rows match a plan's cases. */
#pragma once

#include "results/journal.h"
#include "results/shard.h"
#include "run/load.h"

/* Adds the cases that the journal lacks. Fails if the journal has other cases than the plan. */
bool journal_sync(struct loaded_experiment *loaded, struct shard *shard, struct journal *journal,
                  struct error *error);
