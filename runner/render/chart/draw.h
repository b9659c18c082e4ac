/* Figures on disk: script, data, and what gnuplot makes of them. */
#pragma once

#include "render/chart/chart.h"
#include "render/document/document.h"

/* A chart that has all its images. */
struct figure {
    const char *name, *caption;
};

/* What is left of the charts once they are drawn. */
struct gallery {
    struct arena *arena;
    LIST(struct figure) figures;
    string_list excuses; /* for figures that are missing */
};

/* Writes each chart's files into figures/ in `folder`. What keeps a figure from being drawn is no
 * error, but an excuse. */
bool gallery_draw(struct gallery *gallery, chart_list charts, const char *folder,
                  bool runs_templates, struct error *error);
void gallery_add_figures(const struct gallery *gallery, struct document *document);
