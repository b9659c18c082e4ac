/* Makes the charts of one plot. */
#pragma once

#include "report/plots/plot.h"

/* Adds a chart for each group of `per` among the rows. `title` serves if the plot has none. */
bool plot_charts(const struct dataset *data, const struct plot *plot, row_list rows,
                 const char *title, chart_list *charts, struct error *error);
/* Checks, before the cases are measured, that the plot will not have too many figures or panels. */
bool plot_check_size(const struct dataset *data, const struct plot *plot, struct error *error);
/* The plot's chart for these rows, with its texts and axes but without series. */
struct chart chart_begin(const struct dataset *data, const struct plot *plot, row_list rows,
                         const char *title);
