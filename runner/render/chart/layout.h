/* Decides where everything in a figure goes. Lengths are in pixels of the SVG file. */
#pragma once

#include "render/chart/scale.h"

/* A character's width is a generous mean, since a viewer may not have the font. */
static const double PLOT_WIDTH = 480, PLOT_HEIGHT = 290, CHARACTER = 7.6, LINE = 17;

struct layout {
    double width, height;
    double left, right, top, bottom; /* margins around the plot */
    struct scale across, up, colour;
    string_list title, subtitle, notes; /* lines */
    double thickness;                   /* of a bar or a strip, along `up` */
    double failures_from;               /* where the rows of cases without times start, or NaN */
    bool tilts_names;                   /* along `across` */
    bool marks_fastest;
    bool is_dense; /* too many points for a symbol or a number on each */
};

/* Also places the chart's points, and orders and names its series for the legend. */
struct layout layout_of(struct arena *arena, struct chart *chart);
