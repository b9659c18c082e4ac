/* Charts of where a case's time goes: compiling, transfers and each of its steps. */
#pragma once

#include "report/plots/plot.h"

/* Takes a chart with one series of times. That series becomes the totals, and each name of a part
 * or a step gets one after it, whose points have their length as `value` and end at `across`. */
void breakdown_split(const struct dataset *data, unsigned parts, struct chart *chart);
