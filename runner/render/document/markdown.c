/* A document as Markdown, with tables as GitHub has them. */
#include <ctype.h>
#include <string.h>

#include "base/file.h"
#include "render/document/document.h"

static bool is_syntax(const char *text, const char *at) {
    bool within_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    if (*at == '_')
        return !within_word;
    if (*at == '.' || *at == ')') /* would start a numbered list */
        return at > text && at == text + strspn(text, "0123456789") && (!at[1] || at[1] == ' ');
    return strchr("\\`*[]<>|&~$#", *at) || (at == text && strchr("-+=", *at));
}

static void write_text(FILE *stream, const char *before, const char *text, const char *after) {
    fputs(before, stream);
    text += strspn(text, " ");
    for (const char *at = text; *at; at++) {
        if (is_syntax(text, at))
            fputc('\\', stream);
        fputc(*at, stream);
    }
    fputs(after, stream);
}

static void write_table(FILE *stream, const struct table *table) {
    for (size_t i = 0; i < table->columns.count; i++)
        write_text(stream, "| ", table_heading(table, i), " ");
    fputs("|\n", stream);
    EACH(column, table->columns)
        fputs(column->is_numeric ? "|--:" : "|---", stream);
    fputs("|\n", stream);
    EACH(row, table->rows) {
        EACH(cell, row->cells) {
            const char *interval = table_interval(table, row, cell);
            write_text(stream, cell->is_bold ? "| **" : "| ", cell->text,
                       cell->is_bold ? "** " : " ");
            if (interval)
                fprintf(stream, "%s ", interval);
        }
        fputs("|\n", stream);
    }
}

static void write_items(FILE *stream, const struct block *block) {
    if (*block->text)
        write_text(stream, "### ", block->text, "\n\n");
    EACH(item, block->items) {
        write_text(stream, "- **", item->tag, "**");
        if (*item->subject)
            write_text(stream, " (", item->subject, ")");
        write_text(stream, *item->detail ? ": " : "", item->detail, "\n");
    }
}

bool document_write_markdown(const struct document *document, const char *path,
                             struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    FILE *stream = draft.stream;
    if (*document->title)
        write_text(stream, "# ", document->title, "\n");
    EACH(block, document->blocks) {
        fputs(ftell(stream) ? "\n" : "", stream);
        switch (block->kind) {
        case BLOCK_HEADING: write_text(stream, "## ", block->text, "\n"); break;
        case BLOCK_PARAGRAPH:
        case BLOCK_NOTE: write_text(stream, "", block->text, "\n"); break;
        case BLOCK_ITEMS: write_items(stream, block); break;
        case BLOCK_TABLE: write_table(stream, &block->table); break;
        case BLOCK_FIGURE:
            write_text(stream, "![", block->text, "](");
            fprintf(stream, "%s.%s)\n", block->figure, block->extension);
            if (block->shows_caption)
                write_text(stream, "\n", block->text, "\n");
            break;
        }
    }
    return file_draft_commit(&draft, error);
}
