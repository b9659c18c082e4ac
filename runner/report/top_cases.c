#include "report/top_cases.h"

#include "analysis/table/axes.h"

enum { MAX_OF_ONE_CONTEST = 12 };

static bool contains(row_list rows, const struct row *row) {
    EACH(each, rows)
        if (*each == row)
            return true;
    return false;
}

/* The top of a ranking is often one variant many times over, so each kind gets a place first. */
static row_list choose_rows(const struct sheet *sheet, row_list rivals, key_list kinds,
                            size_t most) {
    row_list ranked = rows_by_time(sheet->arena, rivals), chosen = {0};
    group_list groups = sheet_group(sheet, ranked, kinds);
    for (size_t i = 0; i < groups.count && chosen.count < most; i++)
        LIST_ADD(sheet->arena, chosen, groups.items[i].items[0]);
    for (size_t i = 0; i < ranked.count && chosen.count < most; i++)
        if (!contains(chosen, ranked.items[i]))
            LIST_ADD(sheet->arena, chosen, ranked.items[i]);
    return rows_by_time(sheet->arena, chosen);
}

/* Sets of rivals, problem by problem, and within a problem from the fastest. */
static group_list contests_of(struct arena *arena, row_list timed) {
    group_list problems = rows_group(arena, timed, row_problem), contests = {0};
    EACH(problem, problems) {
        group_list groups = rows_group(arena, rows_by_time(arena, *problem), row_comparison_group);
        EACH(group, groups)
            LIST_ADD(arena, contests, *group);
    }
    return contests;
}

struct shortlist shortlist_of(const struct sheet *sheet, size_t most) {
    struct arena *arena = sheet->arena;
    row_list timed = rows_where(arena, sheet->rows, status_has_times);
    group_list contests = contests_of(arena, timed);
    struct shortlist list = {.axes = axes_varying(sheet, sheet->rows), .left_out = timed.count};
    if (!contests.count)
        return list;
    key_list kinds = {0};
    EACH(axis, list.axes)
        if (!column_has_numbers(sheet, sheet->rows, *axis))
            LIST_ADD(arena, kinds, *axis);
    size_t each = most > contests.count ? most / contests.count : 1;
    each = timed.count <= most ? most : each < MAX_OF_ONE_CONTEST ? each : MAX_OF_ONE_CONTEST;
    size_t stride = contests.count / (2 * most) + 1; /* a sample that ends with the last problem */
    for (size_t i = (contests.count - 1) % stride; i < contests.count; i += stride) {
        row_list rivals = contests.items[i], chosen = choose_rows(sheet, rivals, kinds, each);
        LIST_ADD(arena, list.leaders, (struct leaders){chosen, rivals.count > 1});
        list.left_out -= chosen.count;
        EACH(row, rivals)
            list.ties_left_out += (*row)->is_best && !contains(chosen, *row);
    }
    return list;
}
