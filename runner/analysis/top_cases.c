#include "analysis/top_cases.h"

#include "analysis/dataset/axes.h"

enum { MAX_PER_GROUP = 12 };

static bool contains(row_list rows, const struct row *row) {
    return LIST_ANY(each, rows, *each == row);
}

/* The top of a ranking is often one variant many times over, so each kind gets a place first. */
static row_list choose_rows(const struct dataset *data, row_list group, key_list kinds,
                            size_t most) {
    row_list ranked = rows_by_time(data->arena, group), chosen = {0};
    group_list inner = dataset_group(data, ranked, kinds);
    const struct row *baseline = ranked.items[0]->baseline;
    for (size_t i = 0; i < inner.count && chosen.count < most; i++)
        LIST_ADD(data->arena, chosen, inner.items[i].items[0]);
    for (size_t i = 0; i < ranked.count && chosen.count < most; i++)
        if (!contains(chosen, ranked.items[i]))
            LIST_ADD(data->arena, chosen, ranked.items[i]);
    if (contains(group, baseline) && !contains(chosen, baseline))
        LIST_ADD(data->arena, chosen, baseline);
    return rows_by_time(data->arena, chosen);
}

/* The comparison groups, problem by problem, and within a problem from the fastest. */
static group_list groups_of(struct arena *arena, row_list timed) {
    group_list problems = rows_group(arena, timed, row_problem), groups = {0};
    EACH(problem, problems) {
        group_list inner = rows_group(arena, rows_by_time(arena, *problem), row_comparison_group);
        LIST_ADD_ALL(arena, groups, inner);
    }
    return groups;
}

static void part_groups(struct top_cases *top) {
    bool lists_rivals = LIST_ANY(group, top->groups, group->rows.count > 1);
    EACH(group, top->groups)
        group->stands_apart = lists_rivals;
}

struct top_cases top_cases_of(const struct dataset *data, size_t most) {
    struct arena *arena = data->arena;
    row_list timed = rows_timed(arena, data->rows);
    group_list groups = groups_of(arena, timed);
    struct top_cases top = {.axes = axes_varying(data, data->rows), .left_out = timed.count};
    if (!groups.count)
        return top;
    key_list kinds =
        LIST_FILTER(arena, axis, top.axes, !column_has_numbers(data, data->rows, *axis));
    size_t each = most > groups.count ? most / groups.count : 1;
    each = timed.count <= most ? most : each < MAX_PER_GROUP ? each : MAX_PER_GROUP;
    size_t stride = groups.count / (2 * most) + 1; /* a sample that ends with the last problem */
    for (size_t i = (groups.count - 1) % stride; i < groups.count; i += stride) {
        row_list group = groups.items[i], chosen = choose_rows(data, group, kinds, each);
        LIST_ADD(arena, top.groups, (struct top_group){chosen, .has_several = group.count > 1});
        top.left_out -= chosen.count;
        top.ties_left_out += LIST_COUNT(row, group, (*row)->is_best && !contains(chosen, *row));
    }
    part_groups(&top);
    return top;
}

struct top_cases top_cases_all(const struct dataset *data) {
    struct top_cases top = {.axes = axes_varying(data, data->rows)};
    group_list groups = groups_of(data->arena, data->rows);
    EACH(group, groups)
        LIST_ADD(data->arena, top.groups,
                 (struct top_group){*group, .has_several = group->count > 1});
    part_groups(&top);
    return top;
}
