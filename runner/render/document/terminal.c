/* A document as aligned text, in colour on a terminal. */
#include <stdlib.h>
#include <unistd.h>

#include "render/document/document.h"
#include "render/document/printable.h"

enum { MAX_CELL_WIDTH = 48, MAX_DETAIL_WIDTH = 400, GAP = 2 };

static const char *const BOLD = "1";
static const char *const tone_codes[] = {
    [TONE_GOOD] = "32", [TONE_BAD] = "31", [TONE_DOUBTFUL] = "33", [TONE_QUIET] = "2"};

struct terminal {
    FILE *stream;
    struct arena *arena;
    bool has_colour;
    bool is_plain; /* tables have no indent, and their cells are never cut */
};

static void print_styled(const struct terminal *terminal, const char *code, const char *text) {
    if (code && terminal->has_colour)
        fprintf(terminal->stream, "\033[%sm%s\033[0m", code, text);
    else
        fputs(text, terminal->stream);
}

static void add_padded(const struct terminal *terminal, struct text *line, const char *text,
                       size_t width, bool to_the_right) {
    int padding = (int)(width - printable_width(text));
    int gap = terminal->is_plain && !line->length ? 0 : GAP;
    text_format(line, "%*s%s%*s", gap + (to_the_right ? padding : 0), "", text,
                to_the_right ? 0 : padding, "");
}

static void print_line(const struct terminal *terminal, const char *code, struct text *line) {
    while (line->length && line->bytes[line->length - 1] == ' ')
        text_truncate(line, line->length - 1);
    print_styled(terminal, code, text_string(line));
    fputc('\n', terminal->stream);
    text_release(line);
}

static string_list column_texts(const struct terminal *terminal, const struct table *table,
                                size_t column) {
    string_list texts = {0};
    EACH(row, table->rows) {
        const struct cell *cell = &row->cells.items[column];
        const char *interval = table_interval(table, row, cell);
        LIST_ADD(terminal->arena, texts,
                 interval ? arena_format(terminal->arena, "%s %s", cell->text, interval)
                          : cell->text);
    }
    return terminal->is_plain ? texts : printable_apart(terminal->arena, texts, MAX_CELL_WIDTH);
}

static void print_table(const struct terminal *terminal, const struct table *table) {
    struct arena *arena = terminal->arena;
    const struct table_column *columns = table->columns.items;
    size_t *widths = arena_new(arena, table->columns.count, sizeof *widths);
    string_list *texts = arena_new(arena, table->columns.count, sizeof *texts);
    struct text line = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *heading = table_heading(table, i);
        texts[i] = column_texts(terminal, table, i);
        widths[i] = printable_width(heading);
        EACH(text, texts[i])
            widths[i] = printable_width(*text) > widths[i] ? printable_width(*text) : widths[i];
        add_padded(terminal, &line, heading, widths[i], columns[i].is_numeric);
    }
    print_line(terminal, BOLD, &line);
    EACH(row, table->rows) {
        if (row->starts_group && row != table->rows.items)
            fputc('\n', terminal->stream);
        for (size_t i = 0; i < row->cells.count; i++)
            add_padded(terminal, &line, texts[i].items[row - table->rows.items], widths[i],
                       columns[i].is_numeric);
        print_line(terminal, tone_codes[row->tone], &line);
    }
}

static void print_items(const struct terminal *terminal, const struct block *block) {
    FILE *stream = terminal->stream;
    int indent = *block->text ? 2 * GAP : GAP, width = 0;
    if (*block->text)
        fprintf(stream, "%*s%s\n", GAP, "", block->text);
    EACH(item, block->items)
        if ((int)printable_width(item->tag) > width)
            width = (int)printable_width(item->tag);
    EACH(item, block->items) {
        const char *detail = printable_within(terminal->arena, item->detail, MAX_DETAIL_WIDTH);
        fprintf(stream, "%*s", indent, "");
        print_styled(terminal, tone_codes[item->tone], item->tag);
        fprintf(stream, "%*s%s\n", width + GAP - (int)printable_width(item->tag), "",
                *item->subject ? item->subject : detail);
        if (*item->subject && *detail)
            fprintf(stream, "%*s%s\n", indent + width + GAP, "", detail);
    }
}

void document_print(const struct document *document, FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    struct terminal terminal = {stream, document->arena,
                                .has_colour = isatty(fileno(stream)) &&
                                              !(no_colour && *no_colour) &&
                                              !string_equal(getenv("TERM"), "dumb")};
    print_styled(&terminal, BOLD, document->title);
    fputc('\n', stream);
    EACH(block, document->blocks)
        switch (block->kind) {
        case BLOCK_HEADING:
            fputc('\n', stream);
            print_styled(&terminal, BOLD, block->text);
            fputc('\n', stream);
            break;
        case BLOCK_PARAGRAPH: fprintf(stream, "%s\n", block->text); break;
        case BLOCK_NOTE: fprintf(stream, "%*s%s\n", GAP, "", block->text); break;
        case BLOCK_ITEMS: print_items(&terminal, block); break;
        case BLOCK_TABLE: print_table(&terminal, &block->table); break;
        case BLOCK_FIGURE: break;
        }
}

void table_print_plain(struct table table, FILE *stream) {
    struct document document = {.arena = table.arena};
    document_add_table(&document, table);
    EACH(block, document.blocks)
        print_table(&(struct terminal){stream, table.arena, .is_plain = true}, &block->table);
}
