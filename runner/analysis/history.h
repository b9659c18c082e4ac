/* Follows the cases of one experiment through its runs, and finds where their times changed. */
#pragma once

#include "analysis/dataset/dataset.h"

struct history_point {
    const struct row *row;
    size_t run;            /* its position among the experiment's runs */
    enum change change;    /* CHANGE_SAME unless it is slower or faster than the runs before */
    struct estimate ratio; /* of a change: to the time in `other_run` */
    size_t other_run;
    bool starts_failing; /* it failed, and had a time when it last ran */
};

/* A case. In a search, whose cases differ between runs, it is each run's best for one problem. */
struct history_line {
    LIST(struct history_point) points, failures; /* with times, and without */
    size_t change_count;
};

struct history {
    group_list runs;
    LIST(struct history_line) lines;
};

/* `rows` are one experiment's, from joined results whose runs are in the order of time. */
struct history history_of(const struct dataset *data, row_list rows);
