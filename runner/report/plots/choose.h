/* Chooses the charts for an experiment without `plots`: time against what is tuned, at the largest
 * size, and time against size. Bars serve where no axis has enough numbers for a line. */
#pragma once

#include "report/plots/plot.h"

bool charts_choose(const struct dataset *data, const char *title, chart_list *charts,
                   struct error *error);
