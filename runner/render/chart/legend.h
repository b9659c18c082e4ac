/* A figure's legend: which names it has, and where each goes. */
#pragma once

#include "render/chart/chart.h"

struct legend_entry {
    const char *name;
    const char *sample; /* what plots/text.gp draws before the name */
    size_t colour;
    double x, y; /* from the legend's top left corner to the start and middle of the entry */
};

struct legend {
    LIST(struct legend_entry) entries;
    double width, height;
};

/* Lists each name in the panels once. Names are cut to about `name_width` characters, and a note
 * is added if there are too many. */
struct legend legend_of(struct arena *arena, struct chart *figure, chart_list panels,
                        size_t name_width);
/* Sets the entries in lines of at most this width. With 0, each has a line to itself. */
void legend_arrange(struct legend *legend, double width);
