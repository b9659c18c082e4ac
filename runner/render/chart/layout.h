/* Decides where a figure's texts, legend and panels go. Lengths are those of plot_area.h. */
#pragma once

#include "render/chart/legend.h"
#include "render/chart/plot_area.h"

struct margins {
    double left, right, top, bottom;
};

struct panel {
    struct chart *chart;
    const char *title; /* empty in a figure without panels */
    struct plot_area area;
    struct margins margins; /* from the figure's edges to the plot */
};

struct layout {
    double width, height;
    double zoom;                        /* the size of a pixel, in 96ths of an inch */
    string_list title, subtitle, notes; /* lines */
    const char *caption;                /* all of those, even where the style hides them */
    struct legend legend;
    double legend_left, legend_top;
    struct margins frame; /* the room around each plot for its ticks, labels and title */
    LIST(struct panel) panels;
};

/* Also places the points of the chart, or of its panels. */
struct layout layout_of(struct arena *arena, struct chart *chart);
