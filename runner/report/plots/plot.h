/* Plots: which columns to draw against which, as the experiment asks or as suits the results. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "render/chart/chart.h"

struct quantity {
    struct expr *expr; /* NULL if the plot has no such quantity */
    const char *text;
    struct dimension dimension;
};

struct plot {
    enum chart_kind kind;
    struct location at;
    const char *name, *title;    /* either may be NULL */
    struct quantity x, y, value; /* y in a heatmap only; without x, a row for each case */
    key_list by, per;
    struct expr *cases;
    const char *template;
    unsigned parts; /* of a breakdown */
};

extern const struct field plot_fields[];

/* Reads an entry of `plots`, all but its template. */
bool plot_read(const struct dataset *data, const struct node *node, struct plot *plot,
               struct error *error);
struct quantity quantity_of(const struct dataset *data, const struct column *column);

/* Adds a chart for each group of `per` among the rows. `title` serves if the plot has none. */
bool plot_charts(const struct dataset *data, const struct plot *plot, row_list rows,
                 const char *title, chart_list *charts, struct error *error);
/* Adds the few charts that suit the results of an experiment without `plots`. */
bool plot_choose(const struct dataset *data, const char *title, chart_list *charts,
                 struct error *error);
