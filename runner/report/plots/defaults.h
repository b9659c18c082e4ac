/* Chooses a few charts that suit the results, for an experiment without `plots`. */
#pragma once

#include "report/plots/plot.h"

/* Adds the speed-ups, time against what is tuned at the largest size, and time against size. Bars
 * serve where no axis has enough numbers for a line. */
bool default_charts_add(const struct dataset *data, const char *title, struct style style,
                        chart_list *charts, struct error *error);
