#include "analysis/published/table.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "analysis/published/csv.h"

static const struct figure_column {
    const char *name;
    enum column_id measure;
    double factor;
} figure_columns[] = {
    {"time_s", COLUMN_TIME, 1e6},
    {"time_ms", COLUMN_TIME, 1e3},
    {"time_us", COLUMN_TIME, 1},
    {"gb_per_s", COLUMN_GB_PER_S, 1},
    {"gflop_per_s", COLUMN_GFLOP_PER_S, 1},
};

struct table_reader {
    const struct dataset *data;
    struct published_table *table;
    char separator, mark;
    record header;
    record_list body;
    bool has_short_rows;
    bool *is_free_text; /* by column: it holds remarks */
    index_list key_cells;
    size_t figure_cell, exclude_cell;
    const struct figure_column *figure;
};

/* "Time (µs)" is time_us, and "GB/s" is gb_per_s. */
static const char *plain_name(struct arena *arena, const char *heading) {
    struct text spelled = {0};
    for (const char *at = heading; *at; at++)
        if (string_starts(at, "\u00b5") || string_starts(at, "\u03bc"))
            text_add_char(&spelled, 'u'), at++;
        else if (*at == '\xb5' && at > heading && isascii(at[-1])) /* µ in a stored table */
            text_add_char(&spelled, 'u');
        else if (*at == '/')
            text_add(&spelled, " per ");
        else
            text_add_char(&spelled, (char)(isalnum((unsigned char)*at) ? tolower(*at) : ' '));
    return strings_join(arena, string_split(arena, text_finish(&spelled, arena), " "), "_");
}

static const struct figure_column *figure_named(struct arena *arena, const char *heading) {
    const char *name = plain_name(arena, heading);
    for (size_t i = 0; i < COUNT_OF(figure_columns); i++)
        if (string_equal(name, figure_columns[i].name))
            return &figure_columns[i];
    return NULL;
}

static bool is_comment(record cells) {
    return *cells.items[0].text == '#';
}

/* A header may start with #, as NumPy and gnuplot write it. */
static bool is_header(struct arena *arena, record cells) {
    return LIST_ANY(cell, cells, figure_named(arena, cell->text));
}

/* The header is the first line that names a time or rate, with the separator that cuts it most. */
static bool find_header(struct table_reader *reader, const struct origin *file,
                        struct error *error) {
    struct arena *arena = reader->data->arena;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        record_list records = records_split(arena, file, *separator);
        record *header = LIST_FIND(cells, records, is_header(arena, *cells));
        if (!header || header->count <= reader->header.count)
            continue;
        reader->separator = *separator;
        reader->header = *header;
        reader->body = LIST_FILTER(arena, cells, records, cells > header && !is_comment(*cells));
    }
    if (!reader->header.count) {
        error_at(error, ((struct location){file, 1, 1}), "no line names a column of figures");
        return error_hint(error, "name one time_s, time_ms, time_us, gb_per_s or gflop_per_s, and "
                                 "part columns with commas, semicolons or tabs");
    }
    return reader->body.count ||
           error_at(error, reader->header.items[0].at, "the table has no rows below its header");
}

static bool add_key(struct table_reader *reader, const struct record_cell *heading,
                    struct error *error) {
    const struct dataset *data = reader->data;
    const char *name = plain_name(data->arena, heading->text);
    string_list known = {0};
    key_list found = {0};
    EACH(column, data->columns)
        if (column->parameter) {
            LIST_ADD(data->arena, known, column->name);
            if (string_equal(name, plain_name(data->arena, column->name)))
                LIST_ADD(data->arena, found, column);
        }
    if (!found.count) {
        error_at(error, heading->at, "the experiment has no name '%s'", heading->text);
        if (strings_closest(known, heading->text))
            return error_suggest(error, heading->text, known);
        return error_hint(error,
                          "start the heading with x- to ignore the column, or choose from: %s",
                          strings_join(data->arena, known, ", "));
    }
    const struct column *key =
        found.count == 1 ? found.items[0] : dataset_column(data, heading->text);
    if (!key)
        return error_at(error, heading->at, "'%s' could be '%s' or '%s'", heading->text,
                        found.items[0]->name, found.items[1]->name);
    if (keys_contain(reader->table->keys, key))
        return error_at(error, heading->at, "the table has two columns for '%s'", key->name);
    LIST_ADD(data->arena, reader->table->keys, key);
    LIST_ADD(data->arena, reader->key_cells, (size_t)(heading - reader->header.items));
    return true;
}

static bool is_remark(struct arena *arena, const char *heading) {
    static const char *const names[] = {"note",     "notes",  "comment",
                                        "comments", "remark", "remarks"};
    return strings_find(STRINGS(names), plain_name(arena, heading)) >= 0 ||
           string_starts(heading, "x-") || string_equal(heading, "#");
}

static bool read_header(struct table_reader *reader, struct error *error) {
    struct arena *arena = reader->data->arena;
    reader->is_free_text = arena_new(arena, reader->header.count, sizeof *reader->is_free_text);
    for (size_t i = 0; i < reader->header.count; i++) {
        const struct record_cell *heading = &reader->header.items[i];
        const struct figure_column *figure = figure_named(arena, heading->text);
        if (figure && reader->figure) {
            error_at(error, heading->at, "the table has both %s and %s", reader->figure->name,
                     figure->name);
            return error_hint(error, "keep one column of figures");
        }
        if (figure) {
            reader->figure = figure;
            reader->figure_cell = i;
            reader->table->measure = figure->measure;
        } else if (string_equal(plain_name(arena, heading->text), "exclude")) {
            reader->exclude_cell = i;
            reader->is_free_text[i] = true;
        } else if (is_remark(arena, heading->text)) {
            reader->is_free_text[i] = true;
        } else if (*heading->text && !add_key(reader, heading, error)) {
            return false;
        }
    }
    return true;
}

/* A short row ends in empty cells. */
static struct record_cell cell_at(record cells, size_t position) {
    return position < cells.count ? cells.items[position]
                                  : (struct record_cell){"", cells.items[cells.count - 1].at};
}

static bool holds_free_text(const struct table_reader *reader, size_t position) {
    return position < reader->header.count && reader->is_free_text[position];
}

/* Any number that can be read in only one way decides the mark. Otherwise it is a point in a file
 * without semicolons, and a comma in one with semicolons and a comma in every time or rate. */
static bool choose_decimal_mark(struct table_reader *reader, struct error *error) {
    const struct record_cell *ambiguous = NULL;
    bool all_have_commas = true, has_semicolons = reader->separator == ';';
    EACH(cells, reader->body) {
        all_have_commas &= strchr(cell_at(*cells, reader->figure_cell).text, ',') != NULL;
        EACH(cell, *cells) {
            if (holds_free_text(reader, (size_t)(cell - cells->items)))
                continue;
            reader->mark = (char)(reader->mark ? reader->mark : numeral_mark(cell->text));
            if (!ambiguous && numeral_is_ambiguous(cell->text) &&
                (has_semicolons || strchr(cell->text, ',')))
                ambiguous = cell;
        }
    }
    if (!reader->mark && has_semicolons && all_have_commas)
        reader->mark = ',';
    if (!reader->mark && ambiguous) {
        error_at(error, ambiguous->at, "'%s' could have a decimal mark or a separator of thousands",
                 ambiguous->text);
        return error_hint(error, "add 'decimal: point' or 'decimal: comma' beside 'table'");
    }
    reader->mark = (char)(reader->mark ? reader->mark : '.');
    return true;
}

static struct value read_setting(const struct table_reader *reader, struct record_cell cell) {
    struct value value;
    struct error ignored;
    double number;
    if (numeral_read(cell.text, reader->mark, &number))
        return value_number(number);
    if (isdigit((unsigned char)*cell.text) &&
        expr_constant(reader->data->arena, cell.text, cell.at, &value, &ignored))
        return value;
    return value_word(*cell.text ? cell.text : NULL);
}

/* An unquoted 0,25 splits into the cells 0 and 25, and a notes column would hide the 25. Suspect
 * this only if the row is too long, or if rows omit their empty last cells. */
static bool is_split_number(const struct table_reader *reader, record cells, size_t position) {
    const char *text = cells.items[position].text;
    return reader->separator == ',' && position && holds_free_text(reader, position) &&
           numeral_is_digits(text) && numeral_is_digits(cells.items[position - 1].text) &&
           (cells.count > reader->header.count || reader->has_short_rows);
}

static bool check_width(const struct table_reader *reader, record cells, struct error *error) {
    for (size_t i = 0; i < cells.count; i++) {
        if (is_split_number(reader, cells, i))
            error_at(error, cells.items[i - 1].at, "'%s,%s' could be one number or two cells",
                     cells.items[i - 1].text, cells.items[i].text);
        else if (*cells.items[i].text && !*cell_at(reader->header, i).text)
            error_at(error, cells.items[i].at, "this row has a cell under no heading");
        else
            continue;
        return reader->separator == ',' &&
               error_hint(error, "a number with a comma in it needs quotes");
    }
    return true;
}

/* A spreadsheet's empty tick box is saved as FALSE. */
static const char *exclusion_of(const struct table_reader *reader, record cells) {
    static const char *const negatives[] = {"", "0", "no", "false"};
    const char *text = cell_at(cells, reader->exclude_cell).text;
    return strings_spelling(STRINGS(negatives), text) ? NULL : text;
}

static bool read_row(const struct table_reader *reader, record cells, struct error *error) {
    struct arena *arena = reader->data->arena;
    struct record_cell figure = cell_at(cells, reader->figure_cell);
    struct published_row row = {cells.items[0].at.line,
                                arena_new(arena, reader->key_cells.count, sizeof *row.settings),
                                NAN, exclusion_of(reader, cells)};
    if (!check_width(reader, cells, error))
        return false;
    double number;
    if (numeral_read(figure.text, reader->mark, &number) && number > 0 &&
        isfinite(number * reader->figure->factor)) {
        row.figure = number * reader->figure->factor;
    } else if (!row.excluded) {
        error_at(error, figure.at, "expected a number above 0 under %s, not '%s'",
                 reader->figure->name, figure.text);
        if (numeral_mark(figure.text) && numeral_mark(figure.text) != reader->mark)
            return error_hint(error, "this table's decimal mark is '%c'", reader->mark);
        return error_hint(error, "start a comment with #, or give a reason under 'exclude'");
    }
    for (size_t i = 0; i < reader->key_cells.count; i++)
        row.settings[i] = read_setting(reader, cell_at(cells, reader->key_cells.items[i]));
    LIST_ADD(arena, reader->table->rows, row);
    return true;
}

static bool repeats_header(const struct table_reader *reader, record cells) {
    bool repeats = cells.count > reader->figure_cell;
    for (size_t i = 0; i < cells.count; i++)
        repeats &= string_equal(cells.items[i].text, cell_at(reader->header, i).text);
    return repeats;
}

static bool read_table(struct table_reader *reader, const struct origin *file,
                       struct error *error) {
    if (!find_header(reader, file, error) || !read_header(reader, error) ||
        !choose_decimal_mark(reader, error))
        return false;
    reader->has_short_rows = LIST_ANY(cells, reader->body, cells->count < reader->header.count);
    EACH(cells, reader->body)
        if (!repeats_header(reader, *cells) && !read_row(reader, *cells, error))
            return false;
    return true;
}

static bool keys_are_utf8(const struct table_reader *reader) {
    EACH(cells, reader->body)
        EACH(position, reader->key_cells)
            if (*records_skip_utf8(cell_at(*cells, *position).text))
                return false;
    return true;
}

bool published_table_read(const struct dataset *data, const char *path, char mark, bool is_stored,
                          struct published_table *table, struct error *error) {
    *table = (struct published_table){0};
    struct table_reader reader = {data, table, .mark = mark, .exclude_cell = SIZE_MAX};
    struct origin *file = arena_new(data->arena, 1, sizeof *file);
    struct location bad_byte;
    if (!records_load(data->arena, path, file, &bad_byte, error))
        return false;
    if (!bad_byte.origin)
        return read_table(&reader, file, error);
    if (!is_stored) {
        file->text = arena_copy(data->arena, file->text,
                                (size_t)(records_skip_utf8(file->text) - file->text));
        error_at(error, bad_byte, "the table is not UTF-8 text from here on");
        return error_hint(error, "save the file as UTF-8; in a spreadsheet, choose CSV UTF-8");
    }
    if (!read_table(&reader, file, &(struct error){0}) || !keys_are_utf8(&reader))
        *table = (struct published_table){
            .skip_reason =
                arena_format(data->arena, "%s is not UTF-8 text; save the file as UTF-8", path)};
    return true;
}
