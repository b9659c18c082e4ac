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

/* Splits a text such as "12.3 ms". Any other word stays in the numeral. */
static struct figure_text split_unit(struct arena *arena, const char *text, const char *end) {
    const char *rest = end;
    while (rest > text && !isdigit((unsigned char)rest[-1]))
        rest--;
    const struct published_unit *unit =
        unit_named(arena, arena_copy(arena, rest, (size_t)(end - rest)));
    end = unit ? rest : end;
    while (end > text && end[-1] == ' ')
        end--;
    text += strspn(text, " ");
    return (struct figure_text){arena_copy(arena, text, end > text ? (size_t)(end - text) : 0),
                                unit};
}

/* In "2.0 ± 0.1e-3", the exponent may be meant for both numbers. */
static bool is_plain_spread(const char *numeral, const char *spread) {
    return !spread[strspn(spread, "0123456789.,eE+-% ")] &&
           (!strpbrk(spread, "eE") || strpbrk(numeral, "eE") || *numeral == '0');
}

/* If anything after the number could change its size, the whole cell is given as the numeral. */
static struct figure_text split_figure(struct arena *arena, const char *text) {
    static const char *const signs[] = {"\u00b1", "+/-", "+-", "$\\pm$", "\\pm", "(", "["};
    const char *end = text + strlen(text), *sign = end, *rest = end;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        const char *found = strstr(text, signs[i]);
        if (found && found < sign)
            sign = found, rest = found + strlen(signs[i]);
    }
    struct figure_text figure = split_unit(arena, text, sign);
    const char *close = *sign == '(' || *sign == '[' ? strpbrk(rest, ")]") : NULL;
    const char *inside = close ? arena_copy(arena, rest, (size_t)(close - rest)) : "";
    bool is_remark = strpbrk(inside, "0123456789"); /* such as (0.4) or (2.0x) */
    struct figure_text after = split_unit(arena, is_remark ? close + 1 : rest, end);
    if (close ? *after.numeral : !is_plain_spread(figure.numeral, after.numeral))
        return (struct figure_text){text, NULL};
    figure.unit = figure.unit ? figure.unit : after.unit;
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
    if (separator_is_space(reader->header.separator) &&
        cells.count < reader->header.columns.count && !holds_free_text(reader, cells.count)) {
        error_at(error, cells.items[0].at, "this row lacks a cell, and spaces do not show which");
        return error_hint(error, "write - for an empty cell, or put commas between the cells");
    }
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

/* "Time (10^-3 s)" is not in seconds, and under "Time (x)", less is better. */
static bool check_heading(const struct table_reader *reader, struct record_cell heading,
                          const struct published_unit *unit, struct error *error) {
    static const char *const factors[] = {"10^", "10\u207b", "1e-", "1e3", "1e6"},
                             *const costs[] = {"time", "slowdown", "latency"};
    struct arena *arena = reader->data->arena;
    const char *text = table_format_rename(reader->format, heading.text);
    string_list scales = STRINGS(factors),
                words = string_split(arena, plain_name(arena, text), "_");
    if (!strchr(text, '=') && LIST_ANY(factor, scales, strstr(text, *factor))) {
        error_at(error, heading.at, "the unit in '%s' has a factor", text);
        return error_hint(error, "'rename' it to a heading with a plain unit, such as time_ms");
    }
    if (unit->measure != COLUMN_SPEEDUP || strcasestr(text, "speed") ||
        !LIST_ANY(word, words, strings_find(STRINGS(costs), *word) >= 0))
        return true;
    error_at(error, heading.at, "'%s' has relative times, which are not speed-ups", text);
    return error_hint(error, "remove each x, and use unit: s with match: ratio");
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
    if (!check_heading(reader, column->heading, unit, error))
        return false;
    if (*measure != COLUMN_NONE && *measure != unit->measure)
        return error_at(error, cell.at, "this is a %s, and the numbers before it are %s",
                        column_infos[unit->measure].name, column_infos[*measure].name);
    *measure = unit->measure;
    row->figure = number * unit->factor;
    return true;
}

/* Merged cells are saved with their value in the first row only. But an empty cell selects the
 * cases that lack the setting, if there are any. */
static void fill_merged_cells(const struct table_reader *reader, record above, record cells) {
    const struct dataset *data = reader->data;
    for (size_t i = 0; i < cells.count && role_at(reader, i) != COLUMN_OF_FIGURES; i++) {
        if (role_at(reader, i) != COLUMN_OF_KEYS)
            continue;
        const struct column *key = reader->header.columns.items[i].key;
        if (*cells.items[i].text || role_at(reader, i + 1) != COLUMN_OF_KEYS ||
            LIST_ANY(row, data->rows, !dataset_cell(data, *row, key).kind))
            return;
        cells.items[i].text = record_cell_at(above, i).text;
    }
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
    EACH(cells, header->body) {
        if (cells > header->body.items)
            fill_merged_cells(reader, cells[-1], *cells);
        if (!read_line(reader, *cells, error))
            return false;
    }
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
