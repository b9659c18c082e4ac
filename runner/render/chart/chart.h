/* A chart: what a figure shows, without ranges, ticks or gnuplot code. */
#pragma once

#include "expr/value.h"
#include "job/enums.h"
#include "stats/stats.h"

/* Each kind has a template of its name in plots/. */
enum chart_kind {
    CHART_LINE,
    CHART_BAR,
    CHART_HEATMAP,
    CHART_SAMPLES,
    CHART_BREAKDOWN,
    CHART_ROOFLINE,
    CHART_RATIOS,
    CHART_COUNT,
    CHART_PLOT_KINDS = CHART_RATIOS, /* how many of them an experiment can ask for */
};
extern const char *const chart_kind_names[CHART_COUNT];

enum { CHART_COLOURS = 8, CHART_MAX_BARS = 40 };

enum scaling { SCALING_AUTO, SCALING_LINEAR, SCALING_LOG };

struct dimension {
    const char *label;
    bool is_time; /* the values are microseconds; the scale chooses the unit to show */
    enum scaling scaling;
};

struct point {
    struct value x, y;     /* y in a heatmap only */
    struct estimate value; /* NaN where `status` says why there is none */
    enum status status;
    const char *case_name;      /* NULL for a published number or a ceiling */
    const void *user_data;      /* for the code that fills the chart */
    LIST(number_list) restarts; /* in a samples chart: the times of each restart */
    bool is_fastest, is_knee;
    double across, up; /* the position on the figure's two axes */
};

enum stroke {
    STROKE_MEASURED,
    STROKE_PUBLISHED,
    STROKE_LEVEL, /* the same at every x */
    STROKE_ROOF,  /* a ceiling, in three points: on its slope, at its ridge and on its top */
};

struct series {
    const char *name; /* empty to stay out of the legend */
    size_t colour;
    enum stroke stroke;
    LIST(struct point) points;
};

struct chart {
    enum chart_kind kind;
    const char *name; /* of its files; chart_add makes it safe and unique */
    const char *title, *subtitle, *legend_title;
    string_list notes;
    struct dimension x, y, value;
    value_list categories; /* the order of x, where that is not the order of the points */
    LIST(struct series) series;
    const char *template; /* the user's own script, or NULL */
};

typedef LIST(struct chart) chart_list;

void chart_add(struct arena *arena, chart_list *charts, struct chart chart);
/* As units_time, with a proper µ. */
NEVER_NULL const char *chart_time(struct arena *arena, double microseconds);
