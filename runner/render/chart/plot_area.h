/* Gives one plot its scales, and places its points on them. Lengths are in the pixels of a figure
 * whose font is 13.5 pixels high. */
#pragma once

#include "render/chart/scale.h"

/* A character's width is a generous mean, since a viewer may not have the font. */
static const double CHARACTER = 7.6, LINE = 17, TIGHT_LINE = 12;

struct plot_area {
    /* The caller sets these four. Rows of bars then change the height, and upright bars may add to
     * a width that is not fixed. */
    double width, height;
    bool is_width_fixed, is_height_fixed;

    struct scale across, up, colour;
    double thickness;     /* of a bar or a strip, where 1 is the distance between two names */
    double failures_from; /* where the lanes of cases without times start, or NaN */
    bool tilts_names;     /* along `across` */
    bool turns_captions;  /* of upright bars */
    bool is_dense;        /* too many points for a symbol or a number on each */
};

/* Also drops the chart's empty series, and may add notes to it. */
void plot_area_fill(struct arena *arena, struct chart *chart, struct plot_area *area);
const struct scale *plot_area_value_scale(const struct chart *chart, const struct plot_area *area);
/* The text beside a point: its value, or else its status. */
NEVER_NULL const char *plot_area_caption(struct arena *arena, const struct chart *chart,
                                         const struct plot_area *area, const struct point *point);
