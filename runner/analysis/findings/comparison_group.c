#include "analysis/findings/comparison_group.h"

#include "analysis/table/axes.h"

enum { MAX_CONTESTS = 3 };

static axis_list axes_of(const struct sheet *sheet, row_list rows) {
    key_list columns = axes_varying(sheet, rows);
    axis_list axes = {0};
    EACH(column, columns) {
        size_t i = 0;
        while (i < axes.count &&
               !string_equal(axes.items[i].items[0]->setting->axis, (*column)->setting->axis))
            i++;
        if (i == axes.count)
            LIST_ADD(sheet->arena, axes, (key_list){0});
        LIST_ADD(sheet->arena, axes.items[i], *column);
    }
    return axes;
}

static struct contest contest_of(const struct sheet *sheet, row_list rows) {
    const struct row *best = rows_fastest(rows);
    row_list kin = sheet_alike(sheet, rows, best, sheet_variant_key(sheet));
    return (struct contest){rows, best, kin, axes_of(sheet, kin), rows_margin(rows)};
}

/* Of the problems with many rivals, the one that takes longest: there the launch hides least. */
static row_list choose_rivals(group_list groups) {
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
static group_list of_other_kinds(const struct sheet *sheet, group_list groups, row_list chosen,
                                 key_list axes) {
    bool *differs = arena_new(sheet->arena, groups.count, sizeof *differs);
    EACH(axis, axes) {
        value_list words = column_values(sheet, chosen, *axis);
        if (!words.count || words.items[0].kind != VALUE_WORD)
            continue;
        for (size_t i = 0; i < groups.count; i++)
            differs[i] |= sheet_cell(sheet, groups.items[i].items[0], *axis).kind == VALUE_WORD &&
                          !column_count_among(sheet, groups.items[i], *axis, words);
    }
    group_list others = {0};
    for (size_t i = 0; i < groups.count; i++)
        if (differs[i])
            LIST_ADD(sheet->arena, others, groups.items[i]);
    return others;
}

contest_list contests_choose(const struct sheet *sheet, row_list timed) {
    key_list axes = axes_varying(sheet, timed);
    group_list groups = rows_group(sheet->arena, timed, row_comparison_group);
    contest_list contests = {0};
    while (groups.count && contests.count < MAX_CONTESTS) {
        row_list chosen = choose_rivals(groups);
        LIST_ADD(sheet->arena, contests, contest_of(sheet, chosen));
        groups = of_other_kinds(sheet, groups, chosen, axes);
    }
    return contests;
}

row_list contest_along(const struct sheet *sheet, const struct contest *contest,
                       const key_list *axis) {
    key_list others = {0};
    EACH(other, contest->axes)
        EACH(column, *other)
            if (other != axis)
                LIST_ADD(sheet->arena, others, *column);
    return sheet_alike(sheet, contest->kin, contest->best, others);
}
