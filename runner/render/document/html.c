/* A document as one page that needs no other file. */
#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "render/document/document.h"
#include "render/document/markup.h"
#include "render/document/printable.h"

enum { MAX_SVG_BYTES = 1 << 20, ROWS_WITHOUT_SCROLLING = 60 };

static const char *const tone_classes[] = {"plain", "good", "bad", "doubtful", "quiet"};

static void write_base64(FILE *stream, const struct file_view *contents) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < contents->size; at += 3) {
        size_t left = contents->size - at;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < left ? contents->bytes[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            fputc(i <= left ? digits[bits >> (18 - 6 * i) & 63] : '=', stream);
    }
}

/* As an image, a figure can run no script, and its ids cannot collide with another's. */
static bool write_figure(FILE *stream, struct arena *arena, const char *folder,
                         const struct block *block, struct error *error) {
    const char *stem = path_join(arena, folder, block->figure);
    struct file_view image = {0};
    bool ok = file_view_init(&image, arena_format(arena, "%s.svg", stem), error);
    bool has_others = string_equal(block->extension, "png");
    bool is_vector = image.size <= MAX_SVG_BYTES || !has_others;
    if (!is_vector) {
        file_view_release(&image);
        ok = file_view_init(&image, arena_format(arena, "%s.png", stem), error);
    }
    markup_write(stream, "<figure><img alt=\"", block->text, "\" src=\"data:image/");
    fputs(is_vector ? "svg+xml;base64," : "png;base64,", stream);
    write_base64(stream, &image);
    markup_write(stream, "\"><figcaption>", block->shows_caption ? block->text : "",
                 block->shows_caption ? "<br>" : "");
    markup_write(stream, "", printable(arena, block->figure),
                 has_others ? ".svg, .png, .pdf" : ".svg");
    fputs("</figcaption></figure>\n", stream);
    file_view_release(&image);
    return ok;
}

static void write_cell(FILE *stream, const struct cell *cell, const char *interval) {
    if (cell->link) {
        fputs("<a href=\"", stream);
        for (const unsigned char *at = (const unsigned char *)cell->link; *at; at++)
            fprintf(stream, isalnum(*at) || strchr("/._-", *at) ? "%c" : "%%%02X", *at);
        markup_write(stream, "\">", cell->text, "</a>");
    } else {
        markup_write(stream, cell->is_bold ? "<b>" : "", cell->text, cell->is_bold ? "</b>" : "");
    }
    if (interval)
        markup_write(stream, " <small>", interval, "</small>");
}

static void write_table(FILE *stream, const struct table *table) {
    fprintf(stream, "<div class=\"table%s\" tabindex=\"0\"><table>\n<thead><tr>",
            table->rows.count > ROWS_WITHOUT_SCROLLING ? " long" : "");
    for (size_t i = 0; i < table->columns.count; i++)
        markup_write(stream, table->columns.items[i].is_numeric ? "<th class=\"n\">" : "<th>",
                     table_heading(table, i), "</th>");
    fputs("</tr></thead>\n<tbody>\n", stream);
    EACH(row, table->rows) {
        fprintf(stream, "<tr class=\"%s%s\">", tone_classes[row->tone],
                row->starts_group ? " first" : "");
        for (size_t i = 0; i < row->cells.count; i++) {
            const struct cell *cell = &row->cells.items[i];
            fputs(table->columns.items[i].is_numeric ? "<td class=\"n\"" : "<td", stream);
            if (isfinite(cell->order))
                fprintf(stream, " data-order=\"%.9g\"", cell->order);
            fputc('>', stream);
            write_cell(stream, cell, table_interval(table, row, cell));
            fputs("</td>", stream);
        }
        fputs("</tr>\n", stream);
    }
    fputs("</tbody></table></div>\n", stream);
}

static void write_items(FILE *stream, const struct block *block) {
    if (*block->text)
        markup_write(stream, "<h3>", block->text, "</h3>\n");
    fputs("<dl>\n", stream);
    EACH(item, block->items) {
        fprintf(stream, "<dt class=\"%s\">", tone_classes[item->tone]);
        markup_write(stream, "", item->tag, "</dt>");
        markup_write(stream, "<dd><span>", item->subject, "</span>");
        markup_write(stream, "<small>", item->detail, "</small></dd>\n");
    }
    fputs("</dl>\n", stream);
}

bool document_write_html(const struct document *document, const char *path, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    FILE *stream = draft.stream;
    const char *folder = path_folder(document->arena, path);
    fputs(embedded_text("render/document/embedded/head.html"), stream);
    markup_write(stream, "<title>", document->title, "</title>\n");
    fprintf(stream, "<style>\n%s</style>\n</head>\n<body>\n",
            embedded_text("render/document/embedded/page.css"));
    markup_write(stream, "<h1>", document->title, "</h1>\n");
    bool ok = true;
    EACH(block, document->blocks)
        switch (block->kind) {
        case BLOCK_HEADING: markup_write(stream, "<h2>", block->text, "</h2>\n"); break;
        case BLOCK_PARAGRAPH: markup_write(stream, "<p>", block->text, "</p>\n"); break;
        case BLOCK_NOTE: markup_write(stream, "<p class=\"note\">", block->text, "</p>\n"); break;
        case BLOCK_ITEMS: write_items(stream, block); break;
        case BLOCK_TABLE: write_table(stream, &block->table); break;
        case BLOCK_FIGURE: ok = ok && write_figure(stream, document->arena, folder, block, error);
        }
    fprintf(stream, "<script>\n%s</script>\n</body>\n</html>\n",
            embedded_text("render/document/embedded/page.js"));
    return file_draft_commit(&draft, error) && ok;
}
