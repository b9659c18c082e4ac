/* Records what a search has decided, in the journal and in inputs/. */
#pragma once

#include "results/journal.h"
#include "results/run_json.h"
#include "search/search.h"

/* Releases the step. With a `provenance`, the results folder's inputs/ first gets the files that
 * only the new cases use, so that no case in the journal lacks one. */
bool search_step_record(struct search_step *step, const struct plan *plan, struct journal *journal,
                        struct provenance *provenance, const char *folder, struct error *error);
