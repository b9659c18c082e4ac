/* Finds a published table's header, and what each of its columns means. */
#pragma once

#include "analysis/dataset/dataset.h"
#include "analysis/published/csv.h"
#include "analysis/published/units.h"

/* The keys of a published table's entry that say how to read its file. Each may be absent. */
struct table_format {
    char mark; /* the decimal mark, '.' or ',' */
    const struct node *value, *unit, *rename;
    const char *device;
};

enum column_role {
    COLUMN_UNNAMED,
    COLUMN_OF_KEYS,
    COLUMN_OF_FIGURES,
    COLUMN_OF_DEVICES, /* the authors' own, which select rows rather than cases */
    COLUMN_OF_EXCLUSIONS,
    COLUMN_OF_REMARKS,
    COLUMN_IGNORED, /* an index, or numbers that are not asked for */
};

struct published_column {
    struct record_cell heading;
    enum column_role role;
    const struct column *key;          /* in a wide table, also of a column of figures ... */
    struct value setting;              /* ... all of which have this value of that key */
    const struct published_unit *unit; /* of figures; NULL if each cell has its own */
};

struct published_header {
    char separator;
    LIST(struct published_column) columns;
    record_list body; /* without comments, rules, repeated headers and the row of units */
    bool is_wide;
};

bool published_header_read(const struct dataset *data, const struct origin *file,
                           const struct table_format *format, struct published_header *header,
                           struct error *error);
/* What `rename` makes of a heading or a word, in any letter case. */
NEVER_NULL const char *table_format_rename(const struct table_format *format, const char *text);
