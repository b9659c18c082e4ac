#include <math.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/context.h"

/* Adds the column to `keys` if it sets `rows` apart from some of `left`, which it then narrows. */
static void narrow(const struct dataset *data, row_list rows, const struct column *column,
                   key_list *keys, row_list *left) {
    if (column_varies(data, rows, column) || !column_varies(data, *left, column))
        return;
    LIST_ADD(data->arena, *keys, column);
    *left = dataset_alike(data, *left, rows_fastest(rows), (key_list){&column, 1, 0});
}

/* The device, and what sets these rows apart from its others: axes, or failing those the variants,
 * or any other setting. */
static const char *name_of(const struct finding_context *context, row_list rows) {
    const struct dataset *data = context->data;
    row_list left = context->timed;
    key_list keys = dataset_device_keys(data), axes = axes_varying(data, left);
    EACH(axis, axes)
        narrow(data, rows, *axis, &keys, &left);
    key_list variant = dataset_variant_key(data);
    value_list variants = column_values(data, rows, variant.items[0]);
    if (left.count > rows.count &&
        column_count_among(data, left, variant.items[0], variants) == rows.count)
        return arena_format(data->arena, "%s, %s", describe_group(data, rows, keys),
                            describe_rows(data, rows, variant));
    EACH(column, data->columns)
        if (column->parameter && !column_is_hidden(column))
            narrow(data, rows, column, &keys, &left);
    return describe_group(data, rows, keys);
}

void finding_add(const struct finding_context *context, row_list about, const char *topic,
                 const char *format, ...) {
    struct arena *arena = context->data->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = arena_vformat(arena, format, arguments);
    va_end(arguments);
    LIST_ADD(arena, *context->findings, (struct finding){name_of(context, about), topic, sentence});
}

static void find_on_device(const struct finding_context *context) {
    if (!context->is_sample)
        find_size_knees(context);
    comparison_group_list groups = comparison_groups_choose(context->data, context->timed);
    EACH(group, groups) {
        size_t before = context->findings->count;
        find_effects(context, group);
        find_bound(context, group);
        if (!context->is_sample) {
            find_tuning_knees(context, group);
            find_gaps(context, group);
        }
        /* All but the chief contest get one line. */
        if (group != groups.items && context->findings->count > before)
            context->findings->count = before + 1;
    }
}

static row_list with_intervals(struct arena *arena, row_list rows) {
    row_list timed = {0};
    LIST_EXPECT(arena, timed, rows.count);
    EACH(row, rows)
        if (!isnan((*row)->time.low))
            LIST_ADD(arena, timed, *row);
    return timed;
}

finding_list findings_of(const struct results_folder *folder, struct arena *arena) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&folder->data, &scratch);
    finding_list findings = {0}, kept = {0};
    group_list devices = dataset_group(&data, data.rows, dataset_device_keys(&data));
    EACH(device, devices)
        find_on_device(&(struct finding_context){folder, &data, *device,
                                                 with_intervals(&scratch, *device),
                                                 dataset_is_sample(&data, *device), &findings});
    EACH(finding, findings)
        LIST_ADD(arena, kept,
                 (struct finding){arena_string(arena, finding->subject), finding->topic,
                                  arena_string(arena, finding->sentence)});
    arena_release(&scratch);
    return kept;
}
