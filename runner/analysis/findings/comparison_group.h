/* A contest: the cases that solve one problem on one device, around the fastest of them. */
#pragma once

#include "analysis/findings/axis_curve.h"

/* The columns that each axis sets: several if it is a list of maps. */
typedef LIST(key_list) axis_list;

struct comparison_group {
    row_list rows; /* with intervals */
    const struct row *best;
    row_list same_variant; /* those of the best case's variant */
    axis_list axes;        /* that vary among the kin */
    struct margin margin;
};

typedef LIST(struct comparison_group) comparison_group_list;

/* The few that speak for a device's rows, the chief one first. They differ in a word, such as the
 * variant or a type, and not just in size. */
comparison_group_list comparison_groups_choose(const struct dataset *data, row_list timed);
/* The cases that differ from the best in this one of the contest's axes alone. */
row_list comparison_group_along(const struct dataset *data, const struct comparison_group *group,
                                const key_list *axis);
