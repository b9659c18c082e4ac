/* Rows on standard output, as CSV or in aligned columns. */
#pragma once

#include "expr/value.h"

struct row_printer {
    bool is_csv;
    size_t width;
    struct arena arena;
    string_list cells; /* held back until the columns' widths are known */
};

/* The first row is the header. Each has `width` cells. */
void listing_add(struct row_printer *listing, const struct value *row);
/* Prints what was held back, without the columns that are empty, and releases it. */
void listing_finish(struct row_printer *listing);
