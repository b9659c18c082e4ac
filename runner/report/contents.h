/* What a report says about one results folder, or about many joined: its verdicts, and the plots
 * and tables that it will have. */
#pragma once

#include "analysis/dataset/folder.h"
#include "render/chart/draw.h"
#include "report/plots/plot.h"
#include "report/tables/pivot.h"

/* An experiment's keys about how to show its results. */
struct presentation {
    struct dataset data; /* with the labels */
    struct style style;
    plot_list plots;
    table_specs tables;
};

/* Adds the baseline's columns to `results` and to `data`, and reads the keys that use the columns.
 * The caller sets the experiment of `spec`. */
bool presentation_read(struct presentation *presentation, struct results *results,
                       struct dataset *data, struct analysis_spec *spec, struct error *error);

/* A zeroed one can be released. It must not move. */
struct report {
    struct results_folder folder; /* first, so that a pointer to it is one to the report */
    struct experiment experiment;
    const char *out; /* the folder that it is written to */
    const char *title;
    string_list descriptions; /* the experiment's, then its variants' */
    struct analysis analysis;
    struct presentation presentation;
    bool is_read; /* its presentation is */
    pivot_tables tables;
    struct figure_set figures;
    struct document runs; /* sections about many runs */
};

/* Judges the folder by the experiment. Fills in as much as it can: a bad expression does not cost
 * the rest. */
bool report_judge(struct report *report, struct error *error);
/* Fills the tables, and adds the charts. Goes on after one that fails. */
bool report_present(struct report *report, struct arena *chart_arena, chart_list *charts,
                    struct error *error);
void report_release(struct report *report);
