/* Makes charts of the results: those that `plots` asks for, or else a few that suit them. */
#pragma once

#include "report/plots/plot.h"

/* Adds a chart for each group of `per` among the rows. `title` serves if the plot has none. */
bool plot_charts(const struct dataset *data, const struct plot *plot, row_list rows,
                 const char *title, chart_list *charts, struct error *error);
/* Adds time against what is tuned, at the largest size, and time against size. Bars serve where no
 * axis has enough numbers for a line. */
bool charts_choose(const struct dataset *data, const char *title, chart_list *charts,
                   struct error *error);
