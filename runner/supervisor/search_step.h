/* Records what a search has decided, in the journal and in inputs/. */
#pragma once

#include "results/inputs.h"
#include "results/journal.h"
#include "search/search.h"

/* Releases the step. With a `run_json`, the results folder's inputs/ first gets the files that
 * only the new cases use, so that no case in the journal lacks one. */
bool search_step_record(struct search_step *step, const struct plan *plan, struct journal *journal,
                        struct run_json *run_json, const char *folder, struct error *error);
