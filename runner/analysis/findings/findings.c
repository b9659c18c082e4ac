#include "analysis/findings/findings.h"

#include <math.h>

#include "analysis/dataset/describe.h"
#include "analysis/findings/context.h"

/* If the column sets `rows` apart from some of `left`, adds it to `keys` and drops those rows. */
static void narrow(const struct dataset *data, row_list rows, const struct column *column,
                   key_list *keys, row_list *left) {
    if (column_varies(data, rows, column) || !column_varies(data, *left, column))
        return;
    LIST_ADD(data->arena, *keys, column);
    *left = dataset_alike(data, *left, rows_fastest(rows), (key_list){&column, 1, 0});
}

/* Names the context's rows by their device, and by what sets them apart from its other rows: axes,
 * or else the variants, or else any other parameter. */
static const char *name_of(const struct finding_context *context) {
    const struct dataset *data = context->data;
    row_list rows = context->rows, left = context->timed;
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

void finding_add(const struct finding_context *context, const char *topic, const char *format,
                 ...) {
    struct arena *arena = context->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *sentence = arena_vformat(arena, format, arguments);
    va_end(arguments);
    LIST_ADD(arena, *context->findings,
             (struct finding){arena_string(arena, name_of(context)), topic, sentence});
}

row_list rows_along(const struct finding_context *context, const key_list *axis) {
    key_list others = {0};
    EACH(other, context->axes)
        EACH(column, *other)
            if (other != axis)
                LIST_ADD(context->data->arena, others, *column);
    return dataset_alike(context->data, context->same_variant, context->best, others);
}

static void set_group(struct finding_context *context, row_list rows) {
    const struct dataset *data = context->data;
    context->rows = rows;
    context->best = rows_fastest(rows);
    context->same_variant = dataset_alike(data, rows, context->best, dataset_variant_key(data));
    context->margin = rows_margin(rows);
    key_list columns = axes_varying(data, context->same_variant);
    EACH(column, columns) {
        size_t i = 0;
        while (i < context->axes.count &&
               !string_equal(context->axes.items[i].items[0]->parameter->axis,
                             (*column)->parameter->axis))
            i++;
        if (i == context->axes.count)
            LIST_ADD(data->arena, context->axes, (key_list){0});
        LIST_ADD(data->arena, context->axes.items[i], *column);
    }
}

/* Of the large comparison groups, the one that takes longest: there the launch cost hides least. */
static row_list choose_rows(group_list groups) {
    size_t most = 0;
    EACH(group, groups)
        most = group->count > most ? group->count : most;
    row_list chosen = {0};
    double longest = -1;
    EACH(group, groups) {
        double time_us = rows_fastest(*group)->time.value;
        if (2 * group->count > most && time_us > longest)
            chosen = *group, longest = time_us;
    }
    return chosen;
}

/* The groups that have a word on some axis which no row of `chosen` has. */
static group_list of_other_kinds(const struct dataset *data, group_list groups, row_list chosen,
                                 key_list axes) {
    bool *differs = arena_new(data->arena, groups.count, sizeof *differs);
    EACH(axis, axes) {
        value_list words = column_values(data, chosen, *axis);
        if (!words.count || words.items[0].kind != VALUE_WORD)
            continue;
        for (size_t i = 0; i < groups.count; i++)
            differs[i] |= dataset_cell(data, groups.items[i].items[0], *axis).kind == VALUE_WORD &&
                          !column_count_among(data, groups.items[i], *axis, words);
    }
    return LIST_FILTER(data->arena, group, groups, differs[group - groups.items]);
}

/* The first comparison group is described in full. A few others, which differ from it in a word
 * such as the variant or a type, get one finding each. */
static void find_on_device(const struct finding_context *device) {
    enum { MAX_GROUPS = 3 };
    const struct dataset *data = device->data;
    if (!device->is_sample)
        find_size_knees(device);
    key_list axes = axes_varying(data, device->timed);
    group_list groups = rows_group(data->arena, device->timed, row_comparison_group);
    for (int number = 0; groups.count && number < MAX_GROUPS; number++) {
        struct finding_context context = *device;
        size_t before = context.findings->count;
        set_group(&context, choose_rows(groups));
        find_effects(&context);
        find_bound(&context);
        if (!context.is_sample) {
            find_tuning_knees(&context);
            find_gaps(&context);
        }
        if (number && context.findings->count > before)
            context.findings->count = before + 1;
        groups = of_other_kinds(data, groups, context.rows, axes);
    }
}

static bool has_interval(const struct row *row) {
    return !isnan(row->time.low);
}

finding_list findings_of(const struct results_folder *folder, struct arena *arena) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&folder->data, &scratch);
    finding_list findings = {0};
    group_list devices = dataset_group(&data, data.rows, dataset_device_keys(&data));
    EACH(device, devices)
        find_on_device(&(struct finding_context){folder, &data, arena, &findings, *device,
                                                 rows_filter(&scratch, *device, has_interval),
                                                 .is_sample = dataset_is_sample(&data, *device)});
    arena_release(&scratch);
    return findings;
}
