/* Chooses the few cases that a run's summary lists. */
#pragma once

#include "analysis/dataset/dataset.h"

/* The listed cases of one comparison group, the fastest first. */
struct top_group {
    row_list rows;
    bool has_several;
    bool stands_apart; /* as all groups do, unless each lists one case */
};

struct top_cases {
    LIST(struct top_group) groups; /* empty if no case has times */
    key_list axes;                 /* that vary among all cases */
    size_t left_out, ties_left_out;
};

/* About `most` cases: in each comparison group, the fastest of each kind, then the next fastest. */
struct top_cases top_cases_of(const struct dataset *data, size_t most);
/* Every case, with or without times. */
struct top_cases top_cases_all(const struct dataset *data);
