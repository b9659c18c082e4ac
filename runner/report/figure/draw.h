/* Figures on disk: script, data, and what gnuplot makes of them. */
#pragma once

#include "base/error.h"
#include "report/figure/chart.h"

/* Writes each chart's files into `folder`, and sets `is_drawn` where it has all its images.
 * What keeps a figure from being drawn is no error, but a sentence in `excuses`. */
bool charts_draw(struct arena *arena, chart_list charts, const char *folder, bool runs_templates,
                 string_list *excuses, struct error *error);
