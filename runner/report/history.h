/* Shows how each experiment's times moved over its runs: a chart, and a table of the changes. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "render/chart/chart.h"
#include "render/document/document.h"

/* `data` is joined from many runs. An experiment with one run has no history. */
void histories_add(const struct dataset *data, struct style style, chart_list *charts,
                   struct document *document);
