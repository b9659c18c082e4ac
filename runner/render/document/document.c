#include "render/document/document.h"

#include <math.h>

#include "render/document/printable.h"

struct document document_new(struct arena *arena, const char *title) {
    return (struct document){arena, .title = printable(arena, title)};
}

struct block *document_add(struct document *document, enum block_kind kind, const char *format,
                           ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(document->arena, format, arguments);
    va_end(arguments);
    LIST_ADD(document->arena, document->blocks,
             (struct block){kind, .text = printable(document->arena, text)});
    return &document->blocks.items[document->blocks.count - 1];
}

void document_add_item(struct document *document, struct item item) {
    struct arena *arena = document->arena;
    struct block *block = &document->blocks.items[document->blocks.count - 1];
    LIST_ADD(arena, block->items,
             (struct item){printable(arena, item.tag), item.tone, printable(arena, item.subject),
                           printable(arena, item.detail)});
}

void document_add_notes(struct document *document, const char *heading, string_list notes) {
    if (notes.count)
        document_add(document, BLOCK_HEADING, "%s", heading);
    EACH(note, notes)
        document_add(document, BLOCK_NOTE, "%s", *note);
}

void table_drop_empty_columns(struct table *table) {
    size_t kept = 0;
    for (size_t column = 0; column < table->columns.count; column++) {
        bool is_used = false;
        EACH(row, table->rows) {
            row->cells.items[kept] = row->cells.items[column];
            is_used |= *row->cells.items[kept].text != '\0';
        }
        table->columns.items[kept] = table->columns.items[column];
        kept += is_used;
    }
    table->columns.count = kept;
    EACH(row, table->rows)
        row->cells.count = kept;
}

void document_add_table(struct document *document, struct table table) {
    table_drop_empty_columns(&table);
    if (table.columns.count)
        document_add(document, BLOCK_TABLE, "%s", "")->table = table;
}

struct table_column *table_add_column(struct table *table, const char *name, bool is_numeric) {
    LIST_ADD(table->arena, table->columns,
             (struct table_column){printable(table->arena, name), .is_numeric = is_numeric});
    return &table->columns.items[table->columns.count - 1];
}

struct table_row *table_add_row(struct table *table, enum tone tone, bool starts_group) {
    size_t width = table->columns.count;
    struct cell *cells = arena_new(table->arena, width, sizeof *cells);
    LIST_ADD(table->arena, table->rows,
             (struct table_row){{cells, 0, width}, tone, .starts_group = starts_group});
    return &table->rows.items[table->rows.count - 1];
}

struct cell *table_add_number(struct table *table, const char *text, double order) {
    struct table_row *row = &table->rows.items[table->rows.count - 1];
    LIST_ADD(table->arena, row->cells,
             (struct cell){printable(table->arena, text), .order = order});
    return &row->cells.items[row->cells.count - 1];
}

struct cell *table_add_text(struct table *table, const char *text) {
    return table_add_number(table, text, NAN);
}

const char *table_heading(const struct table *table, size_t column) {
    const struct table_column *own = &table->columns.items[column];
    struct text heading = {0};
    text_add(&heading, own->group ? own->group : "");
    text_add_item(&heading, ": ", own->name);
    if (own->unit)
        text_format(&heading, " (%s)", own->unit);
    return text_finish(&heading, table->arena);
}

const char *table_interval(const struct table *table, const struct table_row *row,
                           const struct cell *cell) {
    return row->shows_intervals && cell->low
               ? arena_format(table->arena, "[%s, %s]", cell->low, cell->high)
               : NULL;
}
