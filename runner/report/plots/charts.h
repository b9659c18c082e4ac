/* Turns a plot into charts with names and titles. */
#pragma once

#include "report/plots/plot.h"

/* Adds a chart for each group of `per` among the rows. `title` serves if the plot has none. */
bool plot_charts(const struct dataset *data, const struct plot *plot, row_list rows,
                 const char *title, chart_list *charts, struct error *error);
