/* The chart of a search's progress: its best time so far, against the cases tried. */
#pragma once

#include "report/plots/plot.h"

/* Adds nothing for a sweep. */
void progress_chart_add(const struct dataset *data, const char *title, struct style style,
                        chart_list *charts);
