#include "cli/table.h"

#include <string.h>

#include "results/csv_files.h"

void listing_add(struct row_printer *listing, const struct value *row) {
    for (size_t i = 0; i < listing->width; i++) {
        if (listing->is_csv)
            csv_cell(stdout, i == 0, row[i]);
        else
            LIST_ADD(&listing->arena, listing->cells, value_string(&listing->arena, row[i]));
    }
    if (listing->is_csv)
        csv_end_line(stdout);
}

void listing_finish(struct row_printer *listing) {
    size_t *widths = arena_new(&listing->arena, listing->width, sizeof *widths);
    for (size_t i = listing->cells.count; i--;) {
        size_t length = strlen(listing->cells.items[i]), *width = &widths[i % listing->width];
        *width = length > *width && (i >= listing->width || *width) ? length : *width;
    }
    struct text line = {0};
    for (size_t i = 0; i < listing->cells.count; i++) {
        size_t column = i % listing->width;
        if (widths[column])
            text_format(&line, "%-*s  ", (int)widths[column], listing->cells.items[i]);
        if (column + 1 < listing->width)
            continue;
        while (line.length && line.bytes[line.length - 1] == ' ')
            text_truncate(&line, line.length - 1);
        puts(text_string(&line));
        text_truncate(&line, 0);
    }
    text_release(&line);
    arena_release(&listing->arena);
}
