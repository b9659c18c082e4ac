/* Reads plots: which columns of the results to draw against which. */
#pragma once

#include "analysis/analysis.h"
#include "render/chart/chart.h"

enum breakdown_part { PART_COMPILE, PART_UPLOAD, PART_STEPS, PART_DOWNLOAD, PART_COUNT };
extern const char *const part_names[PART_COUNT];

/* A set of parts has a bit for each. */
enum { PARTS_OF_STEPS = 1 << PART_STEPS, PARTS_ALL = (1 << PART_COUNT) - 1 };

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

typedef LIST(struct plot) plot_list;

extern const struct field plot_fields[];

/* Reads the experiment's `plots`, and adds their templates to the spec's files. */
bool plots_read(struct analysis_spec *spec, plot_list *plots, struct error *error);
/* A roofline with its axes, and a figure for each device. */
struct plot roofline_plot(const struct dataset *data);
/* How a column of results is labelled on an axis. */
struct dimension dimension_of(struct arena *arena, enum column_id measure);
struct quantity quantity_of(const struct dataset *data, const struct column *column);
