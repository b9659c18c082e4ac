/* Figures on disk: script, data, and what gnuplot makes of them. */
#pragma once

#include "render/chart/chart.h"
#include "render/document/document.h"

/* A chart that has all its images. */
struct figure {
    const char *name, *caption;
};

/* What is left of the charts once they are drawn. */
struct figure_set {
    struct arena *arena;
    LIST(struct figure) drawn;
    string_list skip_reasons; /* for figures that are missing */
};

/* Writes each chart's files into figures/ in `folder`. What keeps a figure from being drawn is no
 * error, but an excuse. */
bool figures_draw(struct figure_set *figures, chart_list charts, const char *folder,
                  bool runs_templates, struct error *error);
void figures_add(const struct figure_set *figures, struct document *document);
