/* Reads a published table, and binds its columns to the experiment's parameters. */
#pragma once

#include "analysis/published/header.h"

struct published_row {
    unsigned line;
    struct value *settings; /* one for each key */
    double figure;          /* a time is in microseconds; NaN only if the row is excluded */
    const char *excluded;   /* why it is not judged, or NULL */
};

struct published_table {
    key_list keys;
    enum column_id measure; /* the time, a rate or the speed-up */
    const char *device;     /* that the table itself names, or NULL */
    LIST(struct published_row) rows;
    const char *skip_reason; /* why a stored table has no rows, or NULL */
};

/* The file must be UTF-8,
 * unless it `is_stored` in a results folder, where release 1.0.0 may have left any encoding. Such a
 * table is read if its keys and numbers need no decoding, and is otherwise skipped. */
bool published_table_read(const struct dataset *data, const char *path,
                          const struct table_format *format, bool is_stored,
                          struct published_table *table, struct error *error);
