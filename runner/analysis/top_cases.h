/* The few cases that stand for a run in its summary. */
#pragma once

#include "analysis/dataset/dataset.h"

/* Of one set of rivals, the fastest first. */
struct top_group {
    row_list rows;
    bool has_several;
};

struct top_cases {
    LIST(struct top_group) groups; /* empty if no case has times */
    key_list axes;                 /* that tell the cases apart */
    size_t left_out, ties_left_out;
};

/* About `most` cases: for each set of rivals, the fastest of each kind and then the next fastest.
 */
struct top_cases top_cases_of(const struct dataset *data, size_t most);
