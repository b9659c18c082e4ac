/* Reads plots: which columns of the results to draw against which. */
#pragma once

#include "analysis/analysis.h"
#include "report/quantity/quantity.h"

enum breakdown_part { PART_COMPILE, PART_UPLOAD, PART_STEPS, PART_DOWNLOAD, PART_COUNT };
extern const char *const part_names[PART_COUNT];

/* A set of parts has a bit for each. */
enum { PARTS_OF_STEPS = 1 << PART_STEPS, PARTS_ALL = (1 << PART_COUNT) - 1 };

enum { MAX_FIGURES_OF_A_PLOT = 64, MAX_PANELS = 36, MAX_BARS_ASKED_FOR = 400 };

struct plot {
    enum chart_kind kind;
    struct location at;          /* nowhere for a plot that ksweep chose */
    const char *name, *title;    /* either may be NULL */
    struct quantity x, y, value; /* y in a heatmap only; without x, a row for each case */
    key_list by, per, panels;
    key_list row_keys; /* name the rows of a plot without x; none for all axes but `by` */
    bool is_upright, has_mean;
    struct style style;
    struct expr *cases;
    const char *template;
    unsigned parts; /* of a breakdown */
};

typedef LIST(struct plot) plot_list;

extern const struct field plot_fields[];

/* Reads the experiment's `plots`, and adds their templates to the spec's files. */
bool plots_read(struct analysis_spec *spec, struct style style, plot_list *plots,
                struct error *error);
/* A roofline with its axes, and a figure for each device. */
struct plot roofline_plot(const struct dataset *data);
