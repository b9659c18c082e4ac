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
    double low, high; /* the ends that the user chose */
    bool has_low, has_high;
};

enum legend_place { LEGEND_AUTO, LEGEND_RIGHT, LEGEND_TOP, LEGEND_BOTTOM, LEGEND_NONE };

/* A zeroed one is the default. */
struct style {
    double width_in, height_in; /* of the whole figure */
    const char *font;
    double size_pt; /* of the font */
    bool is_mono, hides_heading;
    enum legend_place legend;
};

/* The data file has these numbers, so their order is fixed. */
enum mark { MARK_NONE, MARK_KNEE, MARK_SLOWER, MARK_FASTER };

struct point {
    struct value x, y;     /* y in a heatmap only */
    struct estimate value; /* NaN where `status` says why there is none */
    enum status status;
    const char *case_name;      /* NULL for a published number or a ceiling */
    const void *user_data;      /* for the code that fills the chart */
    LIST(number_list) restarts; /* in a samples chart: the times of each restart */
    bool is_fastest;
    enum mark mark;
    double across, up; /* the position on the figure's two axes */
};

enum stroke {
    STROKE_MEASURED,
    STROKE_PUBLISHED,
    STROKE_LEVEL, /* the same at every x */
    STROKE_ROOF,  /* a ceiling, in three points: on its slope, at its ridge and on its top */
    STROKE_COUNT,
};
extern const char *const stroke_names[STROKE_COUNT];

struct series {
    const char *name; /* empty to stay out of the legend */
    size_t colour;
    enum stroke stroke;
    LIST(struct point) points;
};

/* A figure is one chart, or a chart without series whose panels are charts. */
struct chart {
    enum chart_kind kind;
    const char *name; /* of its files; chart_add makes it safe and unique */
    const char *title, *subtitle, *legend_title;
    const char *panel_title;   /* if it is a panel */
    const char *fastest_note;  /* unless it is a panel; may be NULL */
    const char *interval_note; /* what its intervals are, if not those of medians */
    string_list notes;
    string_list omissions; /* notes on what is not drawn, which no style hides */
    struct dimension x, y, value;
    bool is_upright;       /* its bars are vertical */
    bool marks_one;        /* its values are ratios, with a line at 1 */
    value_list categories; /* the order of x, where that is not the order of the points */
    LIST(struct series) series;
    LIST(struct chart) panels;
    struct style style;
    const char *template; /* the user's own script, or NULL */
};

typedef LIST(struct chart) chart_list;

/* Makes a name safe for a file: small letters, digits, underscores and dashes. It may be empty. */
NEVER_NULL const char *safe_file_name(struct arena *arena, const char *name);
void chart_add(struct arena *arena, chart_list *charts, struct chart chart);
/* Adds a panel, whose series get the colours that their names have in the other panels. */
void chart_add_panel(struct arena *arena, struct chart *chart, struct chart panel);
/* As units_time, with a proper µ. */
NEVER_NULL const char *chart_time(struct arena *arena, double microseconds);
