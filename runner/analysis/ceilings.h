/* The rates that a run's devices reached at best. */
#pragma once

#include "analysis/dataset/dataset.h"

struct roof {
    const struct row *row; /* one of those under it */
    /* Such as "cpu, threads=16, double": what sets it apart from the others in its list. */
    const char *name;
};

typedef LIST(struct roof) roof_list;

/* Those that were measured for the rows, the highest first. */
roof_list ceilings_of(const struct dataset *data, row_list rows);
