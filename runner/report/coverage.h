/* How much of an experiment a run has covered. */
#pragma once

#include "analysis/dataset/folder.h"
#include "render/document/document.h"

/* Says how many cases a search tried, and whether the run is unfinished. */
void coverage_add(const struct results_folder *folder, struct document *document);
