/* A document: what a report says, in no format yet. Text is made printable as it is added. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* The colour or emphasis of a row or an item, in a format that can show it. */
enum tone { TONE_PLAIN, TONE_GOOD, TONE_BAD, TONE_DOUBTFUL, TONE_QUIET };

struct cell {
    const char *text;
    double order;           /* to sort by, or NaN for the text */
    const char *low, *high; /* the ends of its interval, or NULL */
    const char *link;       /* a path from the document's folder, or NULL */
    bool is_bold;
};

struct table_column {
    const char *name;
    bool is_numeric;
    const char *unit;  /* may be NULL */
    const char *group; /* a heading that it shares with its neighbours, or NULL */
};

struct table_row {
    LIST(struct cell) cells;
    enum tone tone;
    bool starts_group;
    bool shows_intervals; /* a CSV file has them regardless */
};

struct table {
    struct arena *arena;
    LIST(struct table_column) columns;
    LIST(struct table_row) rows;
};

/* A list entry, such as a verdict, its group and its evidence. Only the tag is never empty. */
struct item {
    const char *tag;
    enum tone tone;
    const char *subject, *detail;
};

enum block_kind {
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_NOTE, /* on the block before it */
    BLOCK_ITEMS,
    BLOCK_TABLE,
    BLOCK_FIGURE,
};

struct block {
    enum block_kind kind;
    const char *text;      /* what items are about, if anything; a figure's caption */
    const char *figure;    /* its path from the document's folder, without an extension */
    const char *extension; /* of the image to show, where a page cannot hold the SVG itself */
    bool shows_caption;    /* the figure has no heading of its own */
    LIST(struct item) items;
    struct table table;
};

struct document {
    struct arena *arena;
    const char *title;
    LIST(struct block) blocks;
};

struct document document_new(struct arena *arena, const char *title);
/* The returned block is valid until the next is added. */
PRINTF_LIKE(3)
struct block *document_add(struct document *document, enum block_kind kind, const char *format,
                           ...);
/* Adds to the last block, which is of BLOCK_ITEMS. */
void document_add_item(struct document *document, struct item item);
/* Adds nothing if there are no notes. */
void document_add_notes(struct document *document, const char *heading, string_list notes);
/* Leaves out the columns that are empty in every row. */
void document_add_table(struct document *document, struct table table);

/* What these return is valid until the next of its kind is added. */
struct table_column *table_add_column(struct table *table, const char *name, bool is_numeric);
struct table_row *table_add_row(struct table *table, enum tone tone, bool starts_group);
/* These add to the last row. */
struct cell *table_add_text(struct table *table, const char *text);
struct cell *table_add_number(struct table *table, const char *text, double order);
void table_drop_empty_columns(struct table *table);

/* A column's group, name and unit in one line, such as "tiled: time (us)". */
NEVER_NULL const char *table_heading(const struct table *table, size_t column);
/* Such as "[1.9, 2.1]"; NULL unless the cell has an interval and its row shows it. */
const char *table_interval(const struct table *table, const struct table_row *row,
                           const struct cell *cell);

/* For a terminal or a log. Figures are left out. */
void document_print(const struct document *document, FILE *stream);
/* One table, with no colour or indent, and with every cell in full. */
void table_print_plain(struct table table, FILE *stream);
/* An HTML page embeds its figures. In LaTeX, all but the tables are comments. */
bool document_write_markdown(const struct document *document, const char *path,
                             struct error *error);
bool document_write_html(const struct document *document, const char *path, struct error *error);
bool document_write_latex(const struct document *document, const char *path, struct error *error);
/* The ends of intervals are further columns, after all others. */
bool table_write_csv(const struct table *table, const char *path, struct error *error);
