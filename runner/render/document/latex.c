/* A table as a LaTeX tabular that needs no package. With booktabs it has that package's rules, and
 * with graphicx it shrinks to fit the line. */
#include <string.h>

#include "base/file.h"
#include "render/document/document.h"
#include "render/document/printable.h"

static const char *const commands[128] = {
    ['\\'] = "\\textbackslash{}", ['~'] = "\\textasciitilde{}", ['^'] = "\\textasciicircum{}",
    ['<'] = "\\textless{}",       ['>'] = "\\textgreater{}",    ['|'] = "\\textbar{}",
    ['`'] = "\\textasciigrave{}", ['"'] = "\\texttt{\\char34}", ['\''] = "\\textquotesingle{}",
};

/* Whether pdfLaTeX's default fonts have it: most of Latin-1, dashes and quotes. */
static bool is_in_every_font(uint32_t code) {
    static const uint32_t signs[] = {0xb0, 0xb1, 0xb5, 0x2013, 0x2014, 0x2018, 0x2019};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (code == signs[i])
            return true;
    uint32_t small = code | 0x20;
    return code >= 0xc0 && code <= 0xff && small != 0xf0 && small != 0xfe; /* no eth or thorn */
}

/* What pdfLaTeX shows for a character that its fonts lack. No two look alike. */
static void write_substitute(FILE *stream, uint32_t code) {
    static const char *const greek[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta", "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      NULL,   "pi",   "rho",   "varsigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",  "omega"};
    uint32_t letter = code - 0x3b1;
    if (letter < COUNT_OF(greek) && greek[letter])
        fprintf(stream, "$\\%s$", greek[letter]);
    else
        fprintf(stream, "{[}U+%04X]", code);
}

static void write_text(FILE *stream, const char *text) {
    while (*text) {
        const char *start = text;
        uint32_t code = utf8_next(&text);
        int length = (int)(text - start);
        if (code >= COUNT_OF(commands) && !is_in_every_font(code)) {
            fprintf(stream, "\\ifdefined\\Umathcode %.*s\\else", length, start);
            write_substitute(stream, code);
            fputs("\\fi{}", stream);
        } else if (code < COUNT_OF(commands) && commands[code])
            fputs(commands[code], stream);
        else if (strchr("#$%&_{}", *start))
            fprintf(stream, "\\%c", *start);
        else if (strchr("[]*", *start) || string_starts(start, "--"))
            fprintf(stream, "{%c}{}", *start); /* neither an option of \\ nor a ligature */
        else
            fprintf(stream, "%.*s", length, start);
    }
}

/* A line with each group's heading above its columns, if there are groups. */
static void write_groups(FILE *stream, const struct table *table) {
    const struct table_column *columns = table->columns.items;
    if (!LIST_ANY(column, table->columns, column->group))
        return;
    for (size_t start = 0, end = 0; start < table->columns.count; start = end) {
        while (end < table->columns.count && string_equal(columns[end].group, columns[start].group))
            end++;
        fprintf(stream, "%s\\multicolumn{%zu}{c}{", start ? " & " : "", end - start);
        write_text(stream, columns[start].group ? columns[start].group : "");
        fputc('}', stream);
    }
    fputs(" \\\\\n", stream);
}

static void write_heading(FILE *stream, const struct table_column *column) {
    write_text(stream, column->name);
    if (!column->unit)
        return;
    fputs(" (", stream);
    write_text(stream, string_equal(column->unit, "us") ? "µs" : column->unit);
    fputc(')', stream);
}

static void write_cell(FILE *stream, const struct cell *cell, const char *interval) {
    fputs(cell->is_bold ? "\\textbf{" : "", stream);
    write_text(stream, cell->text);
    fputs(cell->is_bold ? "}" : "", stream);
    if (interval)
        fprintf(stream, "\\,{\\scriptsize %s}", interval);
}

static void write_table(FILE *stream, const struct table *table) {
    fputs("\\begingroup\n"
          "\\providecommand{\\toprule}{\\hline}\\providecommand{\\midrule}{\\hline}%\n"
          "\\providecommand{\\bottomrule}{\\hline}%\n"
          "\\ifdefined\\ksweeptable\\else\\newsavebox\\ksweeptable\\fi\n"
          "\\sbox\\ksweeptable{\\begin{tabular}{",
          stream);
    EACH(column, table->columns)
        fputc(column->is_numeric ? 'r' : 'l', stream);
    fputs("}\n\\toprule\n", stream);
    write_groups(stream, table);
    EACH(column, table->columns) {
        fputs(column == table->columns.items ? "" : " & ", stream);
        write_heading(stream, column);
    }
    fputs(" \\\\\n", stream);
    EACH(row, table->rows) {
        fputs(row->starts_group || row == table->rows.items ? "\\midrule\n" : "", stream);
        EACH(cell, row->cells) {
            fputs(cell == row->cells.items ? "" : " & ", stream);
            write_cell(stream, cell, table_interval(table, row, cell));
        }
        fputs(" \\\\\n", stream);
    }
    fputs("\\bottomrule\n\\end{tabular}}%\n"
          "\\def\\fitted{\\usebox\\ksweeptable}%\n"
          "\\ifdefined\\resizebox\\ifdim\\wd\\ksweeptable>\\linewidth\n"
          "\\def\\fitted{\\resizebox{\\linewidth}{!}{\\usebox\\ksweeptable}}\\fi\\fi\n"
          "\\fitted\\endgroup\n",
          stream);
}

bool document_write_latex(const struct document *document, const char *path, struct error *error) {
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    if (*document->title)
        fprintf(draft.stream, "%% %s\n", document->title);
    EACH(block, document->blocks)
        if (block->kind == BLOCK_TABLE)
            write_table(draft.stream, &block->table);
        else
            fprintf(draft.stream, "%% %s\n", block->text);
    return file_draft_commit(&draft, error);
}
