#include "analysis/published/table.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

struct table_reader {
    const struct dataset *data;
    const struct table_format *format;
    struct published_table *table;
    struct published_header header;
    char mark;
    bool has_short_rows;
};

static enum column_role role_at(const struct table_reader *reader, size_t position) {
    return position < reader->header.columns.count ? reader->header.columns.items[position].role
                                                   : COLUMN_UNNAMED;
}

static bool holds_free_text(const struct table_reader *reader, size_t position) {
    return role_at(reader, position) == COLUMN_OF_REMARKS ||
           role_at(reader, position) == COLUMN_OF_EXCLUSIONS;
}

static bool is_missing(const char *text) {
    static const char *const marks[] = {"",     "NA", "<NA>", "N/A", "NaN",    "null",
                                        "None", "-",  "--",   "---", "\u2013", "\u2014"};
    return strings_spelling(STRINGS(marks), text);
}

/* A cell such as "12.3 ± 0.4 ms" or "12.3 (0.4)" has a numeral, a spread and a unit. */
struct figure_text {
    const char *numeral;
    const struct published_unit *unit; /* or NULL */
};

static struct figure_text split_figure(struct arena *arena, const char *text) {
    static const char *const signs[] = {"\u00b1", "+/-", "+-", "$\\pm", "\\pm", "(", "["};
    const char *end = text + strlen(text);
    while (end > text && !isdigit((unsigned char)end[-1]))
        end--;
    struct figure_text figure = {.unit = unit_named(arena, end)};
    size_t length = figure.unit ? (size_t)(end - text) : strlen(text);
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *sign = memmem(text, length, signs[i], strlen(signs[i]));
        length = sign ? (size_t)(sign - text) : length;
    }
    while (length && text[length - 1] == ' ')
        length--;
    figure.numeral = arena_copy(arena, text, length);
    return figure;
}

static const char *numeral_at(const struct table_reader *reader, record cells, size_t position) {
    const char *text = record_cell_at(cells, position).text;
    return role_at(reader, position) == COLUMN_OF_FIGURES
               ? split_figure(reader->data->arena, text).numeral
               : text;
}

/* Any number that can be read in only one way decides the mark. Otherwise it is a point in a file
 * without semicolons, and a comma in one with semicolons and a comma in every time or rate. */
static bool choose_decimal_mark(struct table_reader *reader, struct error *error) {
    const struct record_cell *ambiguous = NULL;
    bool all_have_commas = true, has_semicolons = reader->header.separator == ';';
    EACH(cells, reader->header.body)
        for (size_t i = 0; i < cells->count; i++) {
            const char *numeral = numeral_at(reader, *cells, i);
            if (holds_free_text(reader, i) || is_missing(numeral))
                continue;
            all_have_commas &= role_at(reader, i) != COLUMN_OF_FIGURES || strchr(numeral, ',');
            reader->mark = (char)(reader->mark ? reader->mark : numeral_mark(numeral));
            if (!ambiguous && numeral_is_ambiguous(numeral) &&
                (has_semicolons || strchr(numeral, ',')))
                ambiguous = &cells->items[i];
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

static struct value read_setting(const struct table_reader *reader, const struct column *key,
                                 struct record_cell cell) {
    const char *text = table_format_rename(reader->format, cell.text);
    struct value value;
    struct error ignored;
    double number;
    if (numeral_read(text, reader->mark, &number))
        return value_number(number);
    if (isdigit((unsigned char)*text) &&
        expr_constant(reader->data->arena, text, cell.at, &value, &ignored))
        return value;
    return value_word(is_missing(text) && !strings_spelling(key->parameter->words, text) ? NULL
                                                                                         : text);
}

/* An unquoted 0,25 splits into the cells 0 and 25, and a notes column would hide the 25. Suspect
 * this only if the row is too long, or if rows omit their empty last cells. */
static bool is_split_number(const struct table_reader *reader, record cells, size_t position) {
    const char *text = cells.items[position].text;
    return reader->header.separator == ',' && position && holds_free_text(reader, position) &&
           numeral_is_digits(text) && numeral_is_digits(cells.items[position - 1].text) &&
           (cells.count > reader->header.columns.count || reader->has_short_rows);
}

static bool check_width(const struct table_reader *reader, record cells, struct error *error) {
    for (size_t i = 0; i < cells.count; i++) {
        if (is_split_number(reader, cells, i))
            error_at(error, cells.items[i - 1].at, "'%s,%s' could be one number or two cells",
                     cells.items[i - 1].text, cells.items[i].text);
        else if (*cells.items[i].text && role_at(reader, i) == COLUMN_UNNAMED)
            error_at(error, cells.items[i].at, "this row has a cell under no heading");
        else
            continue;
        return reader->header.separator == ',' && i &&
               error_hint(error, "a number with a comma in it needs quotes");
    }
    return true;
}

/* A spreadsheet's empty tick box is saved as FALSE. */
static const char *exclusion_of(const struct table_reader *reader, record cells) {
    static const char *const negatives[] = {"", "0", "no", "false", "NA", "NaN"};
    for (size_t i = 0; i < cells.count; i++)
        if (role_at(reader, i) == COLUMN_OF_EXCLUSIONS &&
            !strings_spelling(STRINGS(negatives), cells.items[i].text))
            return cells.items[i].text;
    return NULL;
}

static bool read_figure(const struct table_reader *reader, const struct published_column *column,
                        struct record_cell cell, struct published_row *row, struct error *error) {
    struct figure_text text = split_figure(reader->data->arena, cell.text);
    const struct published_unit *unit = text.unit ? text.unit : column->unit;
    enum column_id *measure = &reader->table->measure;
    double number;
    if (is_missing(cell.text))
        row->excluded = row->excluded ? row->excluded : "the table has no number";
    if (!numeral_read(text.numeral, reader->mark, &number) || !(number > 0) || number > 1e300) {
        if (row->excluded)
            return true;
        error_at(error, cell.at, "expected a number above 0 under %s, not '%s'",
                 column->heading.text, cell.text);
        if (numeral_mark(text.numeral) && numeral_mark(text.numeral) != reader->mark)
            return error_hint(error, "this table's decimal mark is '%c'", reader->mark);
        return error_hint(
            error,
            "leave the cell empty, start a comment with #, or give a reason under 'exclude'");
    }
    if (!unit) {
        error_at(error, column->heading.at, "the table gives no unit for '%s'",
                 column->heading.text);
        return error_hint(error, "add one beside 'table', such as unit: ms or unit: GB/s");
    }
    if (*measure != COLUMN_NONE && *measure != unit->measure)
        return error_at(error, cell.at, "this is a %s, and the numbers before it are %s",
                        column_infos[unit->measure].name, column_infos[*measure].name);
    *measure = unit->measure;
    row->figure = number * unit->factor;
    return true;
}

/* Adds a row for each column of figures. A wide table's key comes last. */
static bool read_line(const struct table_reader *reader, record cells, struct error *error) {
    struct arena *arena = reader->data->arena;
    const struct published_column *columns = reader->header.columns.items;
    value_list settings = {0};
    if (!check_width(reader, cells, error))
        return false;
    EACH(column, reader->header.columns) {
        struct record_cell cell = record_cell_at(cells, (size_t)(column - columns));
        if (column->role == COLUMN_OF_DEVICES && strcasecmp(cell.text, column->setting.word) != 0)
            return true;
        if (column->role == COLUMN_OF_KEYS)
            LIST_ADD(arena, settings, read_setting(reader, column->key, cell));
    }
    EACH(column, reader->header.columns) {
        if (column->role != COLUMN_OF_FIGURES)
            continue;
        struct published_row row = {cells.items[0].at.line,
                                    arena_new(arena, settings.count + 1, sizeof *row.settings), NAN,
                                    exclusion_of(reader, cells)};
        for (size_t i = 0; i < settings.count; i++)
            row.settings[i] = settings.items[i];
        if (column->key)
            row.settings[settings.count] =
                read_setting(reader, column->key,
                             (struct record_cell){column->setting.word, column->heading.at});
        if (!read_figure(reader, column, record_cell_at(cells, (size_t)(column - columns)), &row,
                         error))
            return false;
        LIST_ADD(arena, reader->table->rows, row);
    }
    return true;
}

static bool read_table(struct table_reader *reader, const struct origin *file,
                       struct error *error) {
    struct published_header *header = &reader->header;
    struct published_table *table = reader->table;
    if (!published_header_read(reader->data, file, reader->format, header, error) ||
        !choose_decimal_mark(reader, error))
        return false;
    const struct published_column *figures =
        LIST_FIND(column, header->columns, column->role == COLUMN_OF_FIGURES);
    EACH(column, header->columns) {
        if (column->role == COLUMN_OF_KEYS)
            LIST_ADD(reader->data->arena, table->keys, column->key);
        if (column->role == COLUMN_OF_DEVICES)
            table->device = column->setting.word;
    }
    if (header->is_wide)
        LIST_ADD(reader->data->arena, table->keys, figures->key);
    table->measure = figures->unit ? figures->unit->measure : COLUMN_NONE;
    reader->has_short_rows = LIST_ANY(cells, header->body, cells->count < header->columns.count);
    EACH(cells, header->body)
        if (!read_line(reader, *cells, error))
            return false;
    return table->measure != COLUMN_NONE ||
           error_at(error, figures->heading.at, "there is no number under '%s'",
                    figures->heading.text);
}

static bool keys_are_utf8(const struct published_table *table) {
    EACH(row, table->rows)
        for (size_t i = 0; i < table->keys.count; i++)
            if (row->settings[i].kind == VALUE_WORD && *records_skip_utf8(row->settings[i].word))
                return false;
    return true;
}

bool published_table_read(const struct dataset *data, const char *path,
                          const struct table_format *format, bool is_stored,
                          struct published_table *table, struct error *error) {
    *table = (struct published_table){0};
    struct table_reader reader = {data, format, table, .mark = format->mark};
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
    if (!read_table(&reader, file, &(struct error){0}) || !keys_are_utf8(table))
        *table = (struct published_table){
            .measure = COLUMN_TIME,
            .skip_reason =
                arena_format(data->arena, "%s is not UTF-8 text; save the file as UTF-8", path)};
    return true;
}
