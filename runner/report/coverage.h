/* How much of an experiment a run has covered. */
#pragma once

#include "report/document/document.h"
#include "report/folder.h"

/* Says how many cases a search tried, and whether the run is unfinished. */
void coverage_add(const struct results_folder *folder, struct document *document);
