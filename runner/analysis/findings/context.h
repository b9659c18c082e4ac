/* What each kind of finding is drawn from. Private to finding/. */
#pragma once

#include "analysis/findings/comparison_group.h"
#include "analysis/findings/findings.h"

/* Into one device. */
struct finding_context {
    const struct results_folder *folder;
    const struct dataset *data; /* with an arena that does not outlast the inquiry */
    row_list rows;
    row_list timed; /* those with intervals, which a search gives only to its finalists */
    bool is_sample; /* some cases were never measured, so no value is known at its best */
    finding_list *findings;
};

/* Adds a sentence about some of the device's rows. */
PRINTF_LIKE(4)
void finding_add(const struct finding_context *context, row_list about, const char *topic,
                 const char *format, ...);

/* Where time stops being flat as the problem grows. */
void find_size_knees(const struct finding_context *context);
/* The same, along the axes that tune. */
void find_tuning_knees(const struct finding_context *context, const struct comparison_group *group);
/* Which axes matter and by how much, and which do not. */
void find_effects(const struct finding_context *context, const struct comparison_group *group);
/* Whether memory, arithmetic or launching bounds the best case. */
void find_bound(const struct finding_context *context, const struct comparison_group *group);
/* Where a better case may lie that the ranges left out. */
void find_gaps(const struct finding_context *context, const struct comparison_group *group);
