/* Chooses the cases to ship: one for each problem and device. */
#pragma once

#include "analysis/dataset/dataset.h"

struct winner {
    const struct row *row;
    const struct row *best; /* of its problem; `row` itself unless a tolerance chose another */
    size_t tie_count;       /* other cases that are not shown to be slower */
};

struct winners {
    LIST(struct winner) all;
    row_list failures;     /* a case of each problem whose cases all failed */
    key_list problem_axes; /* that tell the winners' problems and devices apart */
    key_list tuned_axes;   /* whose values make up a configuration */
    size_t configuration_count;
    bool is_fewest; /* false if finding the fewest configurations was given up */
};

/* With `within` above 0, chooses the fewest configurations for each device that keep every problem
 * within that fraction of its best time. */
struct winners winners_of(const struct dataset *data, row_list rows, double within);
