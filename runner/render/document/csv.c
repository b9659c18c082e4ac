/* A table as a CSV file. */
#include <stdlib.h>

#include "base/file.h"
#include "render/document/document.h"
#include "results/csv_files.h"

/* A number keeps its digits, and gets no apostrophe for its minus sign. */
static void write_cell(FILE *stream, bool is_first, const char *text) {
    char *end = NULL;
    if (text && (strtod(text, &end), !*end))
        fprintf(stream, "%s%s", is_first ? "" : ",", text);
    else
        csv_cell(stream, is_first, value_word(text));
}

bool table_write_csv(const struct table *table, const char *path, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    index_list with_intervals = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        write_cell(draft.stream, i == 0, table_heading(table, i));
        if (LIST_ANY(row, table->rows, row->cells.items[i].low))
            LIST_ADD(table->arena, with_intervals, i);
    }
    EACH(i, with_intervals) {
        const char *heading = table_heading(table, *i);
        write_cell(draft.stream, false, arena_format(table->arena, "%s low", heading));
        write_cell(draft.stream, false, arena_format(table->arena, "%s high", heading));
    }
    csv_end_line(draft.stream);
    EACH(row, table->rows) {
        EACH(cell, row->cells)
            write_cell(draft.stream, cell == row->cells.items, cell->text);
        EACH(i, with_intervals) {
            write_cell(draft.stream, false, row->cells.items[*i].low);
            write_cell(draft.stream, false, row->cells.items[*i].high);
        }
        csv_end_line(draft.stream);
    }
    return file_draft_commit(&draft, error);
}
