/* The few cases that stand for a run in its summary. */
#pragma once

#include "analysis/table/result_table.h"

/* Of one set of rivals, the fastest first. */
struct leaders {
    row_list rows;
    bool have_rivals;
};

struct shortlist {
    LIST(struct leaders) leaders; /* empty if no case has times */
    key_list axes;                /* that tell the cases apart */
    size_t left_out, ties_left_out;
};

/* About `most` cases: for each set of rivals, the fastest of each kind and then the next fastest.
 */
struct shortlist shortlist_of(const struct sheet *sheet, size_t most);
