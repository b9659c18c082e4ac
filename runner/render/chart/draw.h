/* Writes figures to disk: each chart's script and data, and the images that gnuplot makes. */
#pragma once

#include "render/chart/chart.h"
#include "render/document/document.h"

/* A chart that has been drawn. */
struct figure {
    const char *name, *caption;
    bool lacks_heading;
    const char *extension; /* "png", or "svg" if gnuplot could draw nothing else */
};

/* The outcome of drawing some charts. */
struct figure_set {
    struct arena *arena;
    LIST(struct figure) drawn;
    string_list skip_reasons; /* for figures that are missing */
};

/* Writes each chart's files into figures/ in `folder`. A figure that cannot be drawn is no error:
 * it adds a skip reason. A file that cannot be written is one. */
bool figures_draw(struct figure_set *figures, chart_list charts, const char *folder,
                  bool runs_templates, struct error *error);
/* `folder` is the one that the figure was drawn for, from the document's. */
void figure_add(const struct figure *figure, const char *folder, struct document *document);
