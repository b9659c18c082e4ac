#include "analysis/findings/comparison_group.h"

#include "analysis/dataset/axes.h"

enum { MAX_GROUPS = 3 };

static axis_list axes_of(const struct dataset *data, row_list rows) {
    key_list columns = axes_varying(data, rows);
    axis_list axes = {0};
    EACH(column, columns) {
        size_t i = 0;
        while (i < axes.count &&
               !string_equal(axes.items[i].items[0]->parameter->axis, (*column)->parameter->axis))
            i++;
        if (i == axes.count)
            LIST_ADD(data->arena, axes, (key_list){0});
        LIST_ADD(data->arena, axes.items[i], *column);
    }
    return axes;
}

static struct comparison_group comparison_group_of(const struct dataset *data, row_list rows) {
    const struct row *best = rows_fastest(rows);
    row_list same_variant = dataset_alike(data, rows, best, dataset_variant_key(data));
    return (struct comparison_group){rows, best, same_variant, axes_of(data, same_variant),
                                     rows_margin(rows)};
}

/* Of the problems with many rivals, the one that takes longest: there the launch hides least. */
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

/* Those that, on some axis, have words and none of those of `chosen`. */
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
    group_list others = {0};
    for (size_t i = 0; i < groups.count; i++)
        if (differs[i])
            LIST_ADD(data->arena, others, groups.items[i]);
    return others;
}

comparison_group_list comparison_groups_choose(const struct dataset *data, row_list timed) {
    key_list axes = axes_varying(data, timed);
    group_list groups = rows_group(data->arena, timed, row_comparison_group);
    comparison_group_list chosen_groups = {0};
    while (groups.count && chosen_groups.count < MAX_GROUPS) {
        row_list chosen = choose_rows(groups);
        LIST_ADD(data->arena, chosen_groups, comparison_group_of(data, chosen));
        groups = of_other_kinds(data, groups, chosen, axes);
    }
    return chosen_groups;
}

row_list comparison_group_along(const struct dataset *data, const struct comparison_group *group,
                                const key_list *axis) {
    key_list others = {0};
    EACH(other, group->axes)
        EACH(column, *other)
            if (other != axis)
                LIST_ADD(data->arena, others, *column);
    return dataset_alike(data, group->same_variant, group->best, others);
}
