/* Fills a chart's series: which cases each has, and its points. */
#pragma once

#include "report/plots/plot.h"

/* The point for a case. Its user_data is the row. */
struct point point_of_row(struct arena *arena, const struct row *row, struct value x,
                          struct estimate value);

/* The colour of the series that a row is in. A word keeps its own from figure to figure; any other
 * series has that of its position. */
size_t series_colour(const struct dataset *data, key_list by, const struct row *row,
                     size_t position);

/* Gives the chart an empty series for each group of `by`, and returns the rows of each. */
group_list series_begin(const struct dataset *data, row_list rows, key_list by,
                        struct chart *chart);
/* Adds the axis to `by` if there are colours for all the series. Returns whether it did. */
bool series_try_axis(const struct dataset *data, row_list rows, key_list *by,
                     const struct column *axis);

/* Gives the chart its series and their points, for any plot but a roofline. */
bool series_gather(const struct dataset *data, const struct plot *plot, row_list rows,
                   struct chart *chart, struct error *error);
