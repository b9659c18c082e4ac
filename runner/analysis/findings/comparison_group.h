/* A contest: the cases that solve one problem on one device, around the fastest of them. */
#pragma once

#include "analysis/findings/axis_curve.h"

/* The columns that each axis sets: several if it is a list of maps. */
typedef LIST(key_list) axis_list;

struct contest {
    row_list rows; /* with intervals */
    const struct row *best;
    row_list kin;   /* those of the best case's variant */
    axis_list axes; /* that vary among the kin */
    struct margin margin;
};

typedef LIST(struct contest) contest_list;

/* The few that speak for a device's rows, the chief one first. They differ in a word, such as the
 * variant or a type, and not just in size. */
contest_list contests_choose(const struct sheet *sheet, row_list timed);
/* The cases that differ from the best in this one of the contest's axes alone. */
row_list contest_along(const struct sheet *sheet, const struct contest *contest,
                       const key_list *axis);
