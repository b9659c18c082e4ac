/* What each kind of finding is drawn from. Private to findings/. */
#pragma once

#include "analysis/findings/axis_curve.h"
#include "analysis/findings/findings.h"

struct finding_context {
    const struct results_folder *folder;
    const struct dataset *data; /* with a temporary arena */
    struct arena *arena;        /* owns the findings */
    finding_list *findings;
    row_list device_rows;
    row_list timed; /* the device's rows with intervals, which a search gives only to finalists */
    bool is_sample; /* some cases were never measured, so no value is known at its best */

    /* One comparison group: the timed cases that solve one problem. */
    row_list rows;
    const struct row *best;
    row_list same_variant; /* the rows of the best case's variant */
    LIST(key_list) axes;   /* that vary in same_variant; a list of maps has several columns */
    struct margin margin;
};

/* Adds a sentence about the context's `rows`. */
PRINTF_LIKE(3)
void finding_add(const struct finding_context *context, const char *topic, const char *format, ...);
/* The cases that differ from the best case only in `axis`, which is one of the context's axes. */
row_list rows_along(const struct finding_context *context, const key_list *axis);

/* Where time stops being flat as the problem grows. This needs no comparison group. */
void find_size_knees(const struct finding_context *context);
/* Where time stops being flat along an axis that tunes the kernel. */
void find_tuning_knees(const struct finding_context *context);
/* Which axes matter and by how much, and which do not. */
void find_effects(const struct finding_context *context);
/* Whether memory, arithmetic or launching bounds the best case. */
void find_bound(const struct finding_context *context);
/* Where a better case may lie that the ranges left out. */
void find_gaps(const struct finding_context *context);
