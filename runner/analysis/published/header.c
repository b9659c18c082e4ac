#include "analysis/published/header.h"

#include <string.h>

enum { MAX_LINES_ABOVE = 200, MAX_LINES_OF_HEADER = 3 };

struct header_reader {
    const struct dataset *data;
    const struct table_format *format;
    string_list wanted; /* the headings under `value` */
};

const char *table_format_rename(const struct table_format *format, const char *text) {
    const char *exact = node_get_text(format->rename, text);
    if (exact || !format->rename)
        return exact ? exact : text;
    const struct entry *entry =
        LIST_FIND(each, format->rename->entries, !strcasecmp(each->key->text, text));
    return entry ? entry->value->text : text;
}

static bool is_among(struct arena *arena, const char *name, const char *names) {
    return strings_find(string_split(arena, names, " "), name) >= 0;
}

/* The parameters that a plain name can mean: one, unless some differ only in letter case. */
static key_list keys_named(const struct dataset *data, const char *text) {
    const struct column *exact = dataset_column(data, text);
    const char *name = plain_name(data->arena, text);
    key_list found = {0};
    EACH(column, data->columns)
        if (column->parameter &&
            (exact && exact->parameter ? column == exact
                                       : string_equal(name, plain_name(data->arena, column->name))))
            LIST_ADD(data->arena, found, column);
    return found;
}

/* The first parameter that can have this word as its value, or NULL. */
static const struct column *key_with_word(const struct dataset *data, const char *text,
                                          const char **word) {
    EACH(column, data->columns)
        if (column->parameter && !column_is_hidden(column) &&
            (*word = strings_spelling(column->parameter->words, text)))
            return column;
    return NULL;
}

/* In a wide table, a heading is a word such as "tiled", or a setting such as "n=1024". */
static void find_setting(const struct dataset *data, const char *text,
                         struct published_column *column) {
    const char *equals = strchr(text, '='), *word = NULL;
    key_list keys = equals
                        ? keys_named(data, arena_copy(data->arena, text, (size_t)(equals - text)))
                        : (key_list){0};
    column->key = keys.count == 1 ? keys.items[0] : key_with_word(data, text, &word);
    column->setting = value_word(keys.count == 1 ? equals + 1 + strspn(equals + 1, " ") : word);
}

/* Says whether the heading names a time or a rate, and may so be read without `value`. */
static bool classify_figures(const struct header_reader *reader, const char *text,
                             struct published_column *column) {
    static const char *const measures =
        "time runtime run_time kernel_time execution_time duration latency elapsed bandwidth "
        "throughput performance rate median mean average avg min best";
    static const char *const spreads = "max std stddev std_dev sd error err ci count";
    struct arena *arena = reader->data->arena;
    const char *rest;
    column->unit = unit_at_end(arena, plain_name(arena, text), &rest);
    size_t length = strcspn(text, "([");
    while (length && text[length - 1] == ' ')
        length--;
    find_setting(reader->data, text, column);
    if (!column->key && column->unit)
        find_setting(reader->data,
                     table_format_rename(reader->format,
                                         text[length] ? arena_copy(arena, text, length) : rest),
                     column);
    else if (column->key)
        column->unit = NULL; /* the word only looks like one with a unit */
    bool is_measure = column->key || (column->unit && !*rest) || is_among(arena, rest, measures);
    column->role = is_measure || column->unit || is_among(arena, rest, spreads) ? COLUMN_IGNORED
                                                                                : COLUMN_UNNAMED;
    return is_measure;
}

/* A heading that means nothing stays COLUMN_UNNAMED. */
static struct published_column classify(const struct header_reader *reader,
                                        struct record_cell heading) {
    struct arena *arena = reader->data->arena;
    struct published_column column = {.heading = heading};
    const char *text = table_format_rename(reader->format, heading.text),
               *name = plain_name(arena, text);
    bool is_wanted =
        strings_spelling(reader->wanted, heading.text) || strings_spelling(reader->wanted, text);
    key_list keys = keys_named(reader->data, text);
    if (!*text)
        return column;
    if (!is_wanted && string_equal(name, "exclude")) {
        column.role = COLUMN_OF_EXCLUSIONS;
    } else if (!is_wanted && (is_among(arena, name, "note notes comment comments remark remarks") ||
                              string_starts(text, "x-") || string_equal(text, "#"))) {
        column.role = COLUMN_OF_REMARKS;
    } else if (!is_wanted && string_equal(name, "unnamed_0")) {
        column.heading.text = ""; /* pandas's name for an index that it has read back */
    } else if (!is_wanted && keys.count && !is_among(arena, name, "time_s time_ms")) {
        column.role = COLUMN_OF_KEYS;
        column.key = keys.count == 1 ? keys.items[0] : NULL;
    } else {
        bool is_measure = classify_figures(reader, text, &column);
        column.role =
            (reader->wanted.count ? is_wanted : is_measure) ? COLUMN_OF_FIGURES : column.role;
    }
    return column;
}

/* A line with a number is a row, unless it also names a parameter or a heading under `value`. */
static size_t score_of(const struct header_reader *reader, record cells) {
    size_t score = 0;
    bool is_row = !reader->wanted.count && LIST_ANY(cell, cells, numeral_is_digits(cell->text));
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(reader->data, &scratch);
    struct header_reader trial = {&data, reader->format, reader->wanted};
    EACH(cell, cells) {
        enum column_role role = classify(&trial, *cell).role;
        score += role == COLUMN_OF_FIGURES ? 2 : role != COLUMN_UNNAMED;
        is_row &= role != COLUMN_OF_KEYS;
    }
    arena_release(&scratch);
    return is_row ? 0 : score;
}

/* A comment, a rule or fence of Markdown, the types of a tibble, or the header again. */
static bool is_no_row(record cells, record header) {
    bool repeats = cells.count > 1 || header.count == 1;
    for (size_t i = 0; i < cells.count; i++)
        repeats &= string_equal(cells.items[i].text, record_cell_at(header, i).text);
    return repeats || *cells.items[0].text == '#' ||
           LIST_ANY(cell, cells, string_equal(cell->text, "<dbl>")) ||
           !LIST_ANY(cell, cells, cell->text[strspn(cell->text, "-:=+` ")]);
}

/* The header is the line with most known headings. Spaces separate cells only if nothing else does.
 * A header may start with #, as NumPy and gnuplot write it. */
static record find_header(const struct header_reader *reader, const struct origin *file,
                          struct published_header *header) {
    static const char separators[] = {',', ';', '\t', '|', TWO_SPACES, ' '};
    struct arena *arena = reader->data->arena;
    record best = {0};
    size_t best_score = 0;
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        if (best.count > 1 && separator_is_space(separators[i]) &&
            LIST_ANY(cell, best, classify(reader, *cell).role == COLUMN_OF_FIGURES))
            break;
        record_list records = records_split(arena, file, separators[i]);
        for (size_t line = 0; line < records.count && line < MAX_LINES_ABOVE; line++) {
            record *cells = &records.items[line];
            size_t score = score_of(reader, *cells);
            if (score <= best_score)
                continue;
            best = *cells, best_score = score;
            header->separator = separators[i];
            header->body = LIST_FILTER(arena, row, records, row > cells && !is_no_row(*row, best));
        }
    }
    return best;
}

/* R and pandas print a row's name or number first, under no heading. */
static void name_index_column(const struct header_reader *reader, struct published_header *header,
                              size_t position) {
    struct published_column *column = &header->columns.items[position];
    const char *first = record_cell_at(header->body.items[0], position).text, *word;
    column->key = key_with_word(reader->data, table_format_rename(reader->format, first), &word);
    if (column->key)
        column->role = COLUMN_OF_KEYS;
    else if (numeral_is_digits(first))
        column->role = COLUMN_IGNORED;
}

/* A heading such as 1024 is a value of the one axis of numbers that no other column gives. */
static void find_numeric_key(const struct dataset *data, const struct published_header *header,
                             struct published_column *column) {
    key_list axes = {0};
    EACH(each, data->columns)
        if (each->parameter && each->parameter->axis && !each->parameter->words.count &&
            !column_names_target(data, each) &&
            !LIST_ANY(other, header->columns, other->role == COLUMN_OF_KEYS && other->key == each))
            LIST_ADD(data->arena, axes, each);
    if (axes.count == 1 && numeral_is_digits(column->heading.text)) {
        column->role = COLUMN_OF_FIGURES;
        column->key = axes.items[0];
        column->setting = value_word(column->heading.text);
    }
}

static void classify_columns(const struct header_reader *reader, record headings,
                             struct published_header *header) {
    struct arena *arena = reader->data->arena;
    bool is_spaced = separator_is_space(header->separator);
    if (is_spaced && string_equal(headings.items[0].text, "#") &&
        header->body.items[0].count < headings.count)
        headings.items++, headings.count--;
    if (is_spaced && !LIST_ANY(cells, header->body, cells->count != headings.count + 1))
        LIST_ADD(arena, header->columns,
                 (struct published_column){.heading = {"", headings.items[0].at}});
    EACH(heading, headings)
        LIST_ADD(arena, header->columns, classify(reader, *heading));
    for (size_t i = 0; i < header->columns.count && !*header->columns.items[i].heading.text; i++)
        name_index_column(reader, header, i);
    EACH(column, header->columns)
        if (!column->key && (column->role == COLUMN_OF_FIGURES || !reader->wanted.count))
            find_numeric_key(reader->data, header, column);
}

/* pandas gives the names of an index a line of their own, below the other headings. */
static bool check_one_line(const struct header_reader *reader,
                           const struct published_header *header, struct error *error) {
    for (size_t i = 0; i < header->body.count && i < MAX_LINES_OF_HEADER; i++) {
        record cells = header->body.items[i];
        if (!LIST_ANY(cell, cells, *cell->text && !keys_named(reader->data, cell->text).count)) {
            error_at(error, cells.items[0].at, "the header goes on in this line");
            return error_hint(error, "give the table one line of headings. In pandas, use "
                                     "reset_index() and flatten the columns");
        }
    }
    return true;
}

static bool refuse_heading(const struct header_reader *reader,
                           const struct published_column *column, struct error *error) {
    const struct dataset *data = reader->data;
    const char *text = table_format_rename(reader->format, column->heading.text);
    key_list keys = keys_named(data, text);
    if (keys.count > 1)
        return error_at(error, column->heading.at, "'%s' could be '%s' or '%s'", text,
                        keys.items[0]->name, keys.items[1]->name);
    string_list known = {0};
    EACH(each, data->columns)
        if (each->parameter && !column_is_hidden(each))
            LIST_ADD(data->arena, known, each->name);
    error_at(error, column->heading.at, "the experiment has no name '%s'", text);
    if (strings_closest(known, text))
        return error_suggest(error, text, known);
    return error_hint(error,
                      "if it holds the numbers, name it under 'value'. Otherwise 'rename' it to x- "
                      "to ignore it, or to one of: %s",
                      strings_join(data->arena, known, ", "));
}

static bool check_keys(const struct header_reader *reader, const struct published_header *header,
                       struct error *error) {
    bool has_figures = LIST_ANY(column, header->columns, column->role == COLUMN_OF_FIGURES);
    EACH(column, header->columns) {
        if (column->role == COLUMN_OF_KEYS
                ? !column->key
                : column->role == COLUMN_UNNAMED && *column->heading.text)
            return refuse_heading(reader, column, error);
        if (column->role == COLUMN_OF_KEYS &&
            LIST_ANY(other, header->columns,
                     other != column && other->key == column->key &&
                         (other->role == COLUMN_OF_FIGURES ||
                          (other < column && other->role == COLUMN_OF_KEYS))))
            return error_at(error, column->heading.at, "the table has two columns for '%s'",
                            column->key->name);
    }
    if (has_figures)
        return true;
    error_at(error, header->columns.items[0].heading.at,
             "no column is named as a time, a rate or a speed-up");
    return error_hint(error, "name the column of numbers under 'value'");
}

static bool check_wanted(const struct header_reader *reader, record headings, struct error *error) {
    string_list known = {0};
    EACH(heading, headings) {
        LIST_ADD(reader->data->arena, known, heading->text);
        strings_add_once(reader->data->arena, &known,
                         table_format_rename(reader->format, heading->text));
    }
    const char **missing = LIST_FIND(name, reader->wanted, !strings_spelling(known, *name));
    return !missing ||
           error_at(error, reader->format->value->at, "the table has no column '%s'", *missing) ||
           error_suggest(error, *missing, known);
}

/* Several columns of figures make a wide table, if each is named after a setting. */
static bool check_figures(const struct header_reader *reader, struct published_header *header,
                          struct error *error) {
    const struct published_column *first = NULL;
    size_t count = LIST_COUNT(column, header->columns, column->role == COLUMN_OF_FIGURES);
    EACH(column, header->columns) {
        if (column->role != COLUMN_OF_FIGURES)
            continue;
        first = first ? first : column;
        header->is_wide |= column->key != NULL;
        if (count == 1 || (column->key && column->key == first->key) ||
            (column == first && !reader->wanted.count))
            continue;
        if (!reader->wanted.count) {
            error_at(error, column->heading.at, "the table has both %s and %s", first->heading.text,
                     column->heading.text);
            return error_hint(error, "choose one, as in value: %s", first->heading.text);
        }
        error_at(error, column->heading.at, "'%s' is no value of %s", column->heading.text,
                 first->key ? first->key->name : "the experiment");
        return error_hint(error, "say which it is, as in rename: {%s: tiled} or {%s: n=1024}",
                          column->heading.text, column->heading.text);
    }
    return true;
}

/* A row of units has no number, and has a unit under some column of figures. */
static void read_row_of_units(struct arena *arena, struct published_header *header) {
    record cells = header->body.items[0];
    bool has_unit = false;
    if (LIST_ANY(cell, cells, strpbrk(cell->text, "0123456789")))
        return;
    for (size_t i = 0; i < header->columns.count; i++) {
        const struct published_unit *unit = unit_named(arena, record_cell_at(cells, i).text);
        if (header->columns.items[i].role == COLUMN_OF_FIGURES && unit) {
            header->columns.items[i].unit = unit;
            has_unit = true;
        }
    }
    header->body.items += has_unit;
    header->body.count -= has_unit;
}

static bool apply_unit(struct arena *arena, const struct node *node,
                       struct published_header *header, struct error *error) {
    const struct published_unit *unit = node ? unit_named(arena, node->text) : NULL;
    if (node && !unit) {
        error_at(error, node->at, "unknown unit '%s'", node->text);
        return error_hint(error, "such as ms, us, MB/s, GB/s, GiB/s, GFLOP/s, TFLOP/s or speedup");
    }
    EACH(column, header->columns) {
        if (!unit || column->role != COLUMN_OF_FIGURES)
            continue;
        if (column->unit && column->unit != unit)
            return error_at(error, node->at, "the table gives another unit for '%s'",
                            column->heading.text);
        column->unit = unit;
    }
    return true;
}

/* A column of devices is the authors' if it has the entry's `device`, or only one device. */
static void find_devices(const struct header_reader *reader, struct published_header *header) {
    const char *chosen = reader->format->device;
    EACH(column, header->columns) {
        if (column->role != COLUMN_OF_KEYS || !string_equal(column->key->name, "device"))
            continue;
        size_t at = (size_t)(column - header->columns.items);
        const char *first = record_cell_at(header->body.items[0], at).text;
        if (chosen &&
            LIST_ANY(cells, header->body, !strcasecmp(record_cell_at(*cells, at).text, chosen)))
            first = chosen;
        else if (LIST_ANY(cells, header->body,
                          strcasecmp(record_cell_at(*cells, at).text, first) != 0))
            continue;
        column->role = COLUMN_OF_DEVICES;
        column->setting = value_word(first);
    }
}

bool published_header_read(const struct dataset *data, const struct origin *file,
                           const struct table_format *format, struct published_header *header,
                           struct error *error) {
    struct header_reader reader = {data, .format = format};
    const struct node *wanted = node_as_list(data->arena, format->value);
    EACH(item, wanted->items) {
        if (!(*item)->text)
            return error_at(error, (*item)->at, "expected the heading of a column");
        LIST_ADD(data->arena, reader.wanted, (*item)->text);
    }
    *header = (struct published_header){0};
    record headings = find_header(&reader, file, header);
    if (!headings.count) {
        error_at(error, ((struct location){file, 1, 1}), "no line names a column of figures");
        return error_hint(error,
                          "give one a heading such as Time (ms) or GB/s, or name it under 'value'");
    }
    if (header->body.count) {
        classify_columns(&reader, headings, header);
        if (!check_one_line(&reader, header, error) || !check_wanted(&reader, headings, error) ||
            !check_figures(&reader, header, error) || !check_keys(&reader, header, error))
            return false;
        read_row_of_units(data->arena, header);
    }
    if (!header->body.count)
        return error_at(error, headings.items[0].at, "the table has no rows below its header");
    find_devices(&reader, header);
    return apply_unit(data->arena, format->unit, header, error);
}
