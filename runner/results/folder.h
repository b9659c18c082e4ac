/* Creates and opens results folders. A run never reuses or overwrites another's. */
#pragma once

#include "results/journal.h"

/* Inside a merged folder, `submit` keeps the shards, and with them the job script. */
#define SHARDS_NAME "shards"
#define JOB_SCRIPT_NAME "job.sh"

/* Returns `chosen` if it is new or empty. For NULL, creates results/NAME/TIMESTAMP and links
 * `latest` to it. The folder of a run that stopped before it wrote run.json counts as empty. */
const char *results_folder_create(struct arena *arena, const char *chosen, const char *name,
                                  struct error *error);

/* Opens the folder's journal, which makes this process its only writer, and removes the
 * half-written files of one that was killed. */
bool results_folder_enter(const char *folder, struct journal *journal, struct results *results,
                          struct error *error);

/* Whether the folder has the run.json that `resume` starts from. */
bool results_folder_has_begun(const char *folder);
/* Like results_folder_has_begun, with an error that says what the folder is instead. */
bool results_folder_check_begun(const char *folder, struct arena *arena, struct error *error);
