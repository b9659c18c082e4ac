#include "report/describe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

enum { MOST_VALUES_LISTED = 4 };

static int ascending(const void *a, const void *b) {
    return value_order(*(const struct value *)a, *(const struct value *)b);
}

value_list values_distinct(struct arena *arena, value_list values) {
    value_list numbers = {0}, words = {0};
    struct hash_index seen = {0};
    EACH(value, values) {
        size_t next = numbers.count + words.count;
        if (value->kind == VALUE_NONE || hash_index_add(&seen, value_hash(1, *value), next) < next)
            continue;
        value_list *list = value_is_number(*value) ? &numbers : &words;
        LIST_ADD(arena, *list, *value);
    }
    hash_index_release(&seen);
    if (numbers.items)
        qsort(numbers.items, numbers.count, sizeof *numbers.items, ascending);
    EACH(word, words)
        LIST_ADD(arena, numbers, *word);
    return numbers;
}

value_list column_values(const struct sheet *sheet, row_list rows, const struct column *column) {
    value_list cells = {0};
    EACH(row, rows)
        LIST_ADD(NULL, cells, sheet_cell(sheet, *row, column));
    value_list distinct = values_distinct(sheet->arena, cells);
    free(cells.items);
    return distinct;
}

static bool varies(const struct sheet *sheet, row_list rows, const struct column *column) {
    struct value first = {0};
    EACH(row, rows) {
        struct value value = sheet_cell(sheet, *row, column);
        if (first.kind == VALUE_NONE)
            first = value;
        else if (value.kind != VALUE_NONE && !value_equal(first, value))
            return true;
    }
    return false;
}

bool keys_determine(const struct sheet *sheet, row_list rows, key_list keys,
                    const struct column *column) {
    group_list groups = sheet_group(sheet, rows, keys);
    EACH(group, groups)
        if (varies(sheet, *group, column))
            return false;
    return true;
}

key_list axes_varying(const struct sheet *sheet, row_list rows) {
    key_list axes = {0}, backend = sheet_device_keys(sheet);
    const struct column *device = backend.items[--backend.count];
    EACH(column, sheet->columns)
        if (column->setting && column->setting->axis && varies(sheet, rows, column) &&
            !(column == device && keys_determine(sheet, rows, backend, device)))
            LIST_ADD(sheet->arena, axes, column);
    return axes;
}

/* The names of variants, backends and devices speak for themselves. */
static void add_setting(const struct sheet *sheet, struct text *text, const struct column *column,
                        const char *value) {
    if (!*value)
        return;
    text_add(text, text->length ? ", " : "");
    if (!column->setting || column->setting - sheet->results->settings.items > SETTING_DEVICE)
        text_format(text, "%s=", column->name);
    text_add(text, value);
}

const char *describe_row(const struct sheet *sheet, const struct row *row, key_list keys) {
    struct text text = {0};
    EACH(key, keys)
        add_setting(sheet, &text, *key, value_string(sheet->arena, sheet_cell(sheet, row, *key)));
    return text_finish(&text, sheet->arena);
}

/* `all` has every value that there is, so that only an unbroken run is called a range. */
static const char *describe_values(struct arena *arena, value_list values, value_list all) {
    size_t first = 0, count = values.count;
    while (count && first < all.count && !value_equal(all.items[first], values.items[0]))
        first++;
    if (count > MOST_VALUES_LISTED && value_is_number(values.items[count - 1]) &&
        first + count <= all.count &&
        value_equal(all.items[first + count - 1], values.items[count - 1]))
        return arena_format(arena, "%s to %s", value_string(arena, values.items[0]),
                            value_string(arena, values.items[count - 1]));
    struct text text = {0};
    for (size_t i = 0; i < count && i < MOST_VALUES_LISTED; i++)
        text_add_item(&text, "/", value_string(arena, values.items[i]));
    if (count > MOST_VALUES_LISTED)
        text_format(&text, " and %zu more", count - MOST_VALUES_LISTED);
    return text_finish(&text, arena);
}

const char *describe_rows(const struct sheet *sheet, row_list rows, key_list keys) {
    struct text text = {0};
    EACH(key, keys) {
        value_list some = column_values(sheet, rows, *key);
        value_list all = column_values(sheet, sheet->rows, *key);
        if (some.count < all.count)
            add_setting(sheet, &text, *key, describe_values(sheet->arena, some, all));
    }
    return text_finish(&text, sheet->arena);
}

const char *describe_devices(const struct sheet *sheet, row_list rows) {
    group_list groups = sheet_group(sheet, rows, sheet_device_keys(sheet));
    struct text text = {0};
    EACH(group, groups) {
        const struct value *settings = group->items[0]->summary.settings;
        if (settings[SETTING_DEVICE].kind == VALUE_NONE)
            continue;
        text_add_item(&text, "; ", value_string(sheet->arena, settings[SETTING_BACKEND]));
        text_format(&text, " on %s", value_string(sheet->arena, settings[SETTING_DEVICE]));
    }
    return text_finish(&text, sheet->arena);
}

const char *describe_title(const struct sheet *sheet, row_list rows, const char *title) {
    struct text text = {0};
    while (*title) {
        bool is_braced = string_starts(title, "${");
        const char *name = title + 1 + is_braced, *end = name;
        while (*title == '$' && char_in_identifier(*end))
            end++;
        const struct column *column =
            end > name && (!is_braced || *end == '}')
                ? sheet_column(sheet, arena_copy(sheet->arena, name, (size_t)(end - name)))
                : NULL;
        if (!column) {
            text_add_char(&text, *title++);
            continue;
        }
        value_list values = column_values(sheet, rows, column);
        text_add(&text, describe_values(sheet->arena, values, values));
        title = end + is_braced;
    }
    return text_finish(&text, sheet->arena);
}

const char *describe_count(struct arena *arena, size_t count, const char *noun) {
    return arena_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *describe_interval(struct arena *arena, struct estimate time) {
    if (isnan(time.low))
        return "";
    struct label low = units_time(time.low), high = units_time(time.high);
    char *unit = strchr(low.text, ' ');
    if (unit && string_ends(high.text, unit))
        *unit = '\0';
    return arena_format(arena, "%s to %s", low.text, high.text);
}

const char *describe_measure(struct arena *arena, enum measure measure, double number) {
    if (isnan(number))
        return "";
    if (measure == MEASURE_TIME)
        return arena_string(arena, units_time(number).text);
    return arena_format(arena, "%s %s", units_number(number).text, measures[measure].unit);
}
