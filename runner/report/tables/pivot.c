#include "report/tables/pivot.h"

#include <math.h>

#include "analysis/dataset/combine.h"
#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "base/units.h"
#include "render/document/printable.h"

enum { MAX_CELLS = 1 << 18 };

/* One of the spec's values, in every cell. */
struct layer {
    const struct quantity *quantity;
    struct estimate *grid; /* row by row, with the means as a last row */
    struct time_unit unit; /* of a quantity that is no time: its own, and 1 */
    int direction;         /* 1 if more is better, -1 if less is, and otherwise 0 */
    size_t covered;        /* rows that the means cover */
};

struct pivot {
    const struct dataset *data;
    const struct table_spec *spec;
    key_list row_keys;
    group_list rows, columns;
    group_list cells;         /* the cases of each cell, row by row */
    const struct row **shown; /* for each cell; NULL for an empty one */
    LIST(struct layer) layers;
};

/* A row shows the problem of its fastest case. A cell without that problem shows its own, as in a
 * column of another size. It stays empty if the others could have shown that one too. */
static void choose_in_row(struct pivot *pivot, size_t position) {
    struct arena *arena = pivot->data->arena;
    size_t width = pivot->columns.count;
    const row_list *cells = pivot->cells.items + position * width;
    const struct row **shown = pivot->shown + position * width;
    uint64_t problem = rows_fastest(pivot->rows.items[position])->summary.problem;
    struct hash_index passed_over = {0};
    for (size_t i = 0; i < width; i++) {
        row_list alike = LIST_FILTER(arena, row, cells[i], (*row)->summary.problem == problem);
        if ((shown[i] = rows_fastest(alike)))
            EACH(row, cells[i])
                hash_index_insert(&passed_over, (*row)->summary.problem);
    }
    for (size_t i = 0; i < width; i++) {
        const struct row *own = shown[i] ? NULL : rows_fastest(cells[i]);
        if (own && !hash_index_has(&passed_over, own->summary.problem))
            shown[i] = own;
    }
    hash_index_release(&passed_over);
}

static void choose_cases(struct pivot *pivot) {
    struct arena *arena = pivot->data->arena;
    const struct row *first = pivot->data->results->rows.items;
    size_t width = pivot->columns.count, count = pivot->rows.count * width;
    size_t *column_of = arena_new(arena, pivot->data->results->rows.count, sizeof *column_of);
    for (size_t column = 0; column < width; column++)
        EACH(row, pivot->columns.items[column])
            column_of[*row - first] = column;
    pivot->cells = (group_list){arena_new(arena, count, sizeof(row_list)), count, 0};
    pivot->shown = arena_new(arena, count, sizeof *pivot->shown);
    for (size_t i = 0; i < pivot->rows.count; i++) {
        EACH(row, pivot->rows.items[i])
            LIST_ADD(arena, pivot->cells.items[i * width + column_of[*row - first]], *row);
        choose_in_row(pivot, i);
    }
}

/* A value that grows with the time is better if it is less. So is another time, or an energy. */
static int direction_of(const struct dataset *data, const struct quantity *quantity,
                        const struct row *row) {
    static const char *const costs[] = {"us", "ms", "J"};
    struct value now = {0}, slower = {0};
    struct error unused; /* it leaves no direction */
    dataset_evaluate(data, quantity->expr, row, row->time.value, &now, &unused);
    dataset_evaluate(data, quantity->expr, row, 2 * row->time.value, &slower, &unused);
    double growth = (value_real(slower) - value_real(now)) / fabs(value_real(now));
    if (growth > 1e-6 || strings_find(STRINGS(costs), quantity->unit) >= 0)
        return -1;
    return growth < -1e-6;
}

static bool add_layer(struct pivot *pivot, const struct quantity *quantity, struct error *error) {
    const struct dataset *data = pivot->data;
    size_t width = pivot->columns.count, count = pivot->cells.count;
    struct layer layer = {quantity, arena_new(data->arena, count + width, sizeof *layer.grid),
                          .unit = {quantity->unit, 1}};
    double least = NAN;
    for (size_t cell = 0; cell < count; cell++) {
        const struct row *row = pivot->shown[cell];
        layer.grid[cell] = (struct estimate){NAN, NAN, NAN};
        if (row && !dataset_estimate(data, quantity->expr, row, &layer.grid[cell], error))
            return false;
        least = fmin(least, layer.grid[cell].value);
        if (row && !layer.direction && !isnan(layer.grid[cell].value))
            layer.direction = direction_of(data, quantity, row);
    }
    if (quantity->dimension.is_time && least > 0)
        layer.unit = units_of_time(least);
    layer.covered = stats_geometric_means(layer.grid, pivot->rows.count, width, layer.grid + count);
    LIST_ADD(data->arena, pivot->layers, layer);
    return true;
}

/* A number that would be shown as 0 gets one significant digit. */
static const char *number_text(struct arena *arena, double number, int decimals) {
    if (decimals == SIGNIFICANT_DIGITS)
        return number ? arena_string(arena, units_number(number).text) : "0";
    if (number && fabs(number) < 0.5 * pow(10, -decimals))
        decimals = (int)ceil(-log10(fabs(number)));
    return arena_format(arena, "%.*f", decimals, number);
}

static const char *value_text(const struct pivot *pivot, const struct layer *layer, double number) {
    const struct column *column = dataset_column(pivot->data, layer->quantity->text);
    bool is_count = column && !layer->direction && number == floor(number); /* such as registers */
    int decimals = pivot->spec->decimals;
    return number_text(pivot->data->arena, number / layer->unit.microseconds,
                       is_count && decimals == SIGNIFICANT_DIGITS ? 0 : decimals);
}

static bool is_best_in_row(const struct pivot *pivot, const struct layer *layer, size_t cell) {
    size_t width = pivot->columns.count, start = cell - cell % width, rivals = 0;
    for (size_t other = start; other < start + width; other++) {
        if (layer->direction * (layer->grid[other].value - layer->grid[cell].value) > 0)
            return false;
        rivals += other != cell && (other >= pivot->cells.count || pivot->shown[other]);
    }
    return layer->direction && rivals;
}

static void add_cell(const struct pivot *pivot, const struct layer *layer, size_t position,
                     struct table *table) {
    struct estimate value = layer->grid[position];
    const struct row *row = position < pivot->cells.count ? pivot->shown[position] : NULL;
    if (isnan(value.value)) {
        table_add_text(table,
                       row && !status_has_times(row->status) ? status_names[row->status] : "");
        return;
    }
    struct cell *cell = table_add_number(table, value_text(pivot, layer, value.value), value.value);
    cell->is_bold = is_best_in_row(pivot, layer, position);
    if (value.low < value.high) {
        cell->low = value_text(pivot, layer, value.low);
        cell->high = value_text(pivot, layer, value.high);
    }
}

static void add_columns(const struct pivot *pivot, struct table *table) {
    const struct dataset *data = pivot->data;
    key_list keys = pivot->spec->columns;
    EACH(key, pivot->row_keys)
        table_add_column(table, dataset_label(data, (*key)->name),
                         column_has_numbers(data, data->rows, *key));
    bool has_numbers = keys.count && column_has_numbers(data, data->rows, keys.items[0]);
    EACH(layer, pivot->layers)
        EACH(group, pivot->columns) {
            const char *name =
                (has_numbers ? describe_row : describe_briefly)(data, group->items[0], keys);
            struct table_column *column = table_add_column(table,
                                                           !keys.count ? layer->quantity->name
                                                           : *name     ? name
                                                                       : "(none)",
                                                           true);
            column->unit = *layer->unit.name ? layer->unit.name : NULL;
            if (keys.count && pivot->layers.count > 1)
                column->group = printable(data->arena, layer->quantity->name);
        }
    table_add_column(table, "note", false);
}

static void add_values(const struct pivot *pivot, size_t row, struct table *table) {
    EACH(layer, pivot->layers)
        for (size_t column = 0; column < pivot->columns.count; column++)
            add_cell(pivot, layer, row * pivot->columns.count + column, table);
}

/* With several keys, a rule parts the values of the first. */
static void add_row(const struct pivot *pivot, size_t position, struct table *table) {
    const struct dataset *data = pivot->data;
    const struct row *row = pivot->rows.items[position].items[0];
    const struct column *outer = pivot->row_keys.count > 1 ? pivot->row_keys.items[0] : NULL;
    bool starts_group =
        outer && position &&
        !value_equal(dataset_cell(data, row, outer),
                     dataset_cell(data, pivot->rows.items[position - 1].items[0], outer));
    table_add_row(table, TONE_PLAIN, starts_group)->shows_intervals = pivot->spec->shows_intervals;
    EACH(key, pivot->row_keys)
        table_add_number(table, describe_setting(data, row, *key),
                         value_real(dataset_cell(data, row, *key)));
    add_values(pivot, position, table);
    table_add_text(table, "");
}

static void add_means(const struct pivot *pivot, struct table *table) {
    table_add_row(table, TONE_PLAIN, true)->shows_intervals = pivot->spec->shows_mean_interval;
    EACH(key, pivot->row_keys)
        table_add_text(table,
                       key == pivot->row_keys.items ? dataset_label(pivot->data, MEAN_NAME) : "");
    add_values(pivot, pivot->rows.count, table);
    string_list shares = {0};
    EACH(layer, pivot->layers)
        if (layer->covered < pivot->rows.count)
            strings_add_once(
                table->arena, &shares,
                arena_format(table->arena, "%zu of %zu rows", layer->covered, pivot->rows.count));
    table_add_text(table, strings_join(table->arena, shares, ", "));
}

static const char *caption_of(const struct pivot *pivot, row_list rows, const struct table *table) {
    const struct dataset *data = pivot->data;
    string_list names = {0}, sentences = {0};
    EACH(layer, pivot->layers)
        LIST_ADD(data->arena, names, layer->quantity->name);
    key_list unnamed = axes_varying(data, data->rows);
    LIST_KEEP(axis, unnamed,
              !keys_contain(pivot->row_keys, *axis) && !keys_contain(pivot->spec->columns, *axis));
    const char *settings = describe_rows(data, rows, unnamed);
    const char *devices = describe_devices(data, rows);
    strings_format(data->arena, &sentences, "Shown: %s%s%s%s%s.",
                   strings_join(data->arena, names, ", "), *settings ? "; " : "", settings,
                   *devices ? "; " : "", devices);
    const char *hidden = describe_hidden_axes(data, rows, pivot->cells);
    if (*hidden)
        LIST_ADD(data->arena, sentences, hidden);
    bool shows_interval =
        LIST_ANY(row, table->rows, row->shows_intervals && LIST_ANY(cell, row->cells, cell->low));
    EACH(layer, pivot->layers) {
        const char *omission =
            mean_omission(data->arena, layer->covered, pivot->rows.count, "rows");
        if (shows_interval && layer->direction)
            strings_add_once(data->arena, &sentences,
                             quantity_interval_note(data, layer->quantity));
        if (pivot->spec->has_mean && omission)
            strings_add_once(data->arena, &sentences, omission);
    }
    return strings_join(data->arena, sentences, " ");
}

static key_list row_keys_of(const struct dataset *data, const struct table_spec *spec,
                            row_list rows) {
    key_list axes = axes_varying(data, rows);
    LIST_KEEP(axis, axes, !keys_contain(spec->columns, *axis));
    return spec->rows.count ? spec->rows : axes;
}

bool pivot_table_fill(const struct dataset *data, const struct table_spec *spec,
                      struct pivot_table *filled, struct error *error) {
    *filled = (struct pivot_table){spec->name, {.arena = data->arena}, "No case is selected."};
    row_list rows;
    if (!dataset_select(data, data->rows, spec->cases, &rows, error))
        return false;
    if (!rows.count)
        return true;
    struct pivot pivot = {data, spec, .row_keys = row_keys_of(data, spec, rows)};
    key_list keys = {0};
    LIST_ADD_ALL(data->arena, keys, pivot.row_keys);
    LIST_ADD_ALL(data->arena, keys, spec->columns);
    rows = rows_of_last_runs(data, rows, keys);
    pivot.rows = dataset_group_sorted(data, rows, pivot.row_keys);
    pivot.columns = dataset_group_sorted(data, rows, spec->columns);
    if (pivot.rows.count * pivot.columns.count * spec->values.count > MAX_CELLS)
        return error_set(error, "the table %s would have over %d cells", spec->name, MAX_CELLS);
    choose_cases(&pivot);
    EACH(value, spec->values)
        if (!add_layer(&pivot, value, error))
            return false;
    add_columns(&pivot, &filled->table);
    for (size_t row = 0; row < pivot.rows.count; row++)
        add_row(&pivot, row, &filled->table);
    if (spec->has_mean && pivot.row_keys.count)
        add_means(&pivot, &filled->table);
    table_drop_empty_columns(&filled->table);
    filled->caption = caption_of(&pivot, rows, &filled->table);
    return true;
}

void pivot_table_add(const struct pivot_table *pivot, size_t most, struct document *document) {
    document_add(document, BLOCK_HEADING, "Table: %s", pivot->name);
    if (pivot->table.rows.count > most) {
        document_add(document, BLOCK_NOTE, "Its %zu rows are in tables/%s.csv.",
                     pivot->table.rows.count, pivot->name);
        return;
    }
    document_add_table(document, pivot->table);
    document_add(document, BLOCK_NOTE, "%s", pivot->caption);
}

bool pivot_table_write(const struct pivot_table *pivot, const char *folder, struct error *error) {
    struct arena *arena = pivot->table.arena;
    struct document document = document_new(arena, "");
    document_add_table(&document, pivot->table);
    document_add(&document, BLOCK_NOTE, "%s", pivot->caption);
    const char *tables = path_join(arena, folder, "tables"),
               *stem = path_join(arena, tables, pivot->name);
    return folder_create(tables, error) &&
           document_write_latex(&document, arena_format(arena, "%s.tex", stem), error) &&
           document_write_markdown(&document, arena_format(arena, "%s.md", stem), error) &&
           table_write_csv(&pivot->table, arena_format(arena, "%s.csv", stem), error);
}
