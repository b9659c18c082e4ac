/* The figures of a published table, read against the names that an experiment's cases have. */
#pragma once

#include "analysis/dataset/dataset.h"

struct published_row {
    unsigned line;
    struct value *settings; /* one for each key */
    double figure;          /* a time is in microseconds; NaN only if the row is excluded */
    const char *excluded;   /* why it is not judged, or NULL */
};

struct published_table {
    key_list keys;
    enum column_id measure; /* the time or a rate */
    LIST(struct published_row) rows;
};

/* `mark` is the decimal mark, '.' or ',', or 0 to tell it from the file. */
bool published_table_read(const struct dataset *data, const char *path, char mark,
                          struct published_table *table, struct error *error);
