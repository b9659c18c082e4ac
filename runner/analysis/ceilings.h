/* Lists the ceilings of a run: the highest rates that its devices reached. */
#pragma once

#include "analysis/dataset/dataset.h"

struct roof {
    const struct row *row; /* one of the cases that this ceiling applies to */
    /* Such as "cpu, threads=16, double": what sets it apart from the others in its list. */
    const char *name;
};

typedef LIST(struct roof) roof_list;

/* The ceilings that were measured for the rows, the highest first. */
roof_list ceilings_of(const struct dataset *data, row_list rows);
