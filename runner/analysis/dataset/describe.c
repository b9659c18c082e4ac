#include "analysis/dataset/describe.h"

#include <math.h>
#include <string.h>

#include "base/template.h"
#include "base/units.h"

enum { MAX_VALUES_LISTED = 4 };

/* A variant, backend or device is named without "name=". */
static void add_setting(const struct dataset *data, struct text *text, const struct column *column,
                        const char *value) {
    if (!*value)
        return;
    text_add(text, text->length ? ", " : "");
    if (!column_names_target(data, column))
        text_format(text, "%s=", dataset_label(data, column->name));
    text_add(text, value);
}

const char *describe_setting(const struct dataset *data, const struct row *row,
                             const struct column *column) {
    struct value value = dataset_cell(data, row, column);
    /* Without variants, the kernel needs a name only beside its reference. */
    if (!value.kind && column_is_variant(data, column) && data->results->has_baseline)
        return dataset_label(data, "kernel");
    return dataset_label(data, describe_cell(data->arena, column, value));
}

const char *describe_row(const struct dataset *data, const struct row *row, key_list keys) {
    struct text text = {0};
    EACH(key, keys)
        add_setting(data, &text, *key, describe_setting(data, row, *key));
    return text_finish(&text, data->arena);
}

const char *describe_briefly(const struct dataset *data, const struct row *row, key_list keys) {
    return keys.count == 1 ? describe_setting(data, row, keys.items[0])
                           : describe_row(data, row, keys);
}

const char *describe_group(const struct dataset *data, row_list group, key_list keys) {
    return describe_row(data, group.items[0], keys_worth_naming(data, keys));
}

/* `all` has every value that there is, so that only an unbroken run is called a range. */
static const char *describe_values(const struct dataset *data, value_list values, value_list all) {
    struct arena *arena = data->arena;
    size_t first = 0, count = values.count;
    while (count && first < all.count && !value_equal(all.items[first], values.items[0]))
        first++;
    if (count > MAX_VALUES_LISTED && value_is_number(values.items[count - 1]) &&
        first + count <= all.count &&
        value_equal(all.items[first + count - 1], values.items[count - 1]))
        return arena_format(arena, "%s to %s", value_string(arena, values.items[0]),
                            value_string(arena, values.items[count - 1]));
    struct text text = {0};
    for (size_t i = 0; i < count && i < MAX_VALUES_LISTED; i++)
        text_add_item(&text, "/", dataset_label(data, value_string(arena, values.items[i])));
    if (count > MAX_VALUES_LISTED)
        text_format(&text, " and %zu more", count - MAX_VALUES_LISTED);
    return text_finish(&text, arena);
}

const char *describe_rows(const struct dataset *data, row_list rows, key_list keys) {
    struct text text = {0};
    EACH(key, keys) {
        value_list some = column_values(data, rows, *key);
        value_list all = column_values(data, data->rows, *key);
        if (some.count < all.count)
            add_setting(data, &text, *key, describe_values(data, some, all));
    }
    return text_finish(&text, data->arena);
}

const char *describe_hidden_axes(const struct dataset *data, row_list rows, group_list cells) {
    key_list axes = axes_varying(data, rows);
    string_list hidden = {0};
    EACH(axis, axes)
        if (LIST_ANY(cell, cells, column_varies(data, *cell, *axis)))
            LIST_ADD(data->arena, hidden, dataset_label(data, (*axis)->name));
    size_t failures = 0;
    EACH(cell, cells) {
        const struct row *shown = rows_fastest(*cell);
        failures += LIST_COUNT(row, *cell, *row != shown && status_is_failure((*row)->status));
    }
    struct text text = {0};
    if (hidden.count)
        text_format(&text, "Each is the fastest case over %s.",
                    strings_join(data->arena, hidden, ", "));
    if (failures)
        text_format(&text, " That hides %s.", describe_count(data->arena, failures, "failed case"));
    return text_finish(&text, data->arena);
}

const char *describe_statuses(const struct dataset *data) {
    size_t counts[STATUS_COUNT] = {0};
    EACH(row, data->rows)
        counts[(*row)->status]++;
    struct text text = {0};
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (counts[status])
            text_format(&text, "%s%zu %s", text.length ? ", " : ": ", counts[status],
                        status_names[status]);
    return arena_format(data->arena, "%s%s", describe_count(data->arena, data->rows.count, "case"),
                        text_finish(&text, data->arena));
}

const char *describe_devices(const struct dataset *data, row_list rows) {
    group_list groups = dataset_group(data, rows, dataset_device_keys(data));
    struct text text = {0};
    EACH(group, groups) {
        const struct value *settings = group->items[0]->summary.parameters;
        if (!row_has_device(group->items[0]))
            continue;
        text_add_item(&text, "; ", value_string(data->arena, settings[PARAMETER_BACKEND]));
        text_format(&text, " on %s", value_string(data->arena, settings[PARAMETER_DEVICE]));
    }
    return text_finish(&text, data->arena);
}

/* A title may hold a price such as $5, which is no name. */
static bool has_name(const struct template_piece *piece) {
    return piece->name && string_is_identifier(piece->name);
}

bool describe_check_title(const struct dataset *data, const struct node *title,
                          struct error *error) {
    template_pieces pieces = template_split(data->arena, title ? title->text : "");
    EACH(piece, pieces) {
        const char *name = piece->name;
        if (!title || !has_name(piece) || dataset_column(data, name))
            continue;
        struct location at = title->at;
        at.column += (unsigned)piece->offset + title->is_quoted;
        error_at(error, at, "unknown name '%s'; a dollar sign itself is written $$", name);
        string_list known = {0};
        EACH(setting, data->results->parameters)
            LIST_ADD(data->arena, known, setting->name);
        return error_suggest(error, name, known);
    }
    return true;
}

const char *describe_title(const struct dataset *data, row_list rows, const char *title) {
    struct text text = {0};
    template_pieces pieces = template_split(data->arena, title);
    EACH(piece, pieces) {
        const struct column *column = has_name(piece) ? dataset_column(data, piece->name) : NULL;
        text_add(&text, piece->text);
        if (!column) {
            text_format(&text, "%.*s", piece->name ? (int)piece->length : 0, title + piece->offset);
            continue;
        }
        value_list values = column_values(data, rows, column);
        text_add(&text, describe_values(data, values, values));
    }
    return text_finish(&text, data->arena);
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

const char *describe_measure(struct arena *arena, enum column_id measure, double number) {
    if (isnan(number))
        return "";
    if (measure == COLUMN_TIME)
        return arena_string(arena, units_time(number).text);
    const char *unit = column_infos[measure].unit;
    return arena_format(arena, "%s%s%s", units_number(number).text, *unit ? " " : "", unit);
}

const char *describe_cell(struct arena *arena, const struct column *column, struct value cell) {
    double number = value_real(cell);
    if (column->id == COLUMN_OBSERVED && !isnan(number)) {
        const char *unit = column_unit(column);
        struct label label = string_equal(unit, "bytes") ? units_bytes(number)
                             : *unit                     ? units_prefixed(number, unit)
                                                         : units_amount(number);
        return arena_string(arena, label.text);
    }
    return cell.kind == VALUE_REAL && !column->parameter
               ? arena_string(arena, units_number(number).text)
               : value_string(arena, cell);
}

const char *describe_factor(struct arena *arena, double ratio) {
    return ratio < DESCRIBED_AS_TIMES ? arena_format(arena, "%.0f%%", 100 * (ratio - 1))
                                      : arena_format(arena, "%.*f times", ratio < 9.95, ratio);
}

const char *describe_longer(struct arena *arena, double ratio) {
    return arena_format(arena, "%s %s", describe_factor(arena, ratio),
                        ratio < DESCRIBED_AS_TIMES ? "longer" : "as long");
}

const char *describe_bound(struct arena *arena, double ratio) {
    return arena_format(arena, "%.0f%%", fmax(ceil(100 * (ratio - 1)), 1));
}
