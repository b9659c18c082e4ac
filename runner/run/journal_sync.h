/* Brings a journal and a plan into step, so that the journal's rows are the plan's cases. */
#pragma once

#include "results/journal.h"
#include "results/shard.h"
#include "run/load.h"

/* Adds what the journal lacks of an expanded plan, and checks what it has. */
bool journal_sync(struct loaded_experiment *loaded, struct shard *shard, struct journal *journal,
                  struct error *error);
