#include "analysis/history.h"

#include "analysis/dataset/combine.h"

enum { RUNS_BEFORE = 3 };
static const double LEAST_CHANGE = 1.05;

static uint64_t run_of(const struct row *row) {
    return value_hash(0, row->summary.parameters[PARAMETER_RUN]);
}

static uint64_t line_of(const struct results *results, const struct row *row) {
    uint64_t own = row->summary.coordinates ? hash_number(row_target(row), row->summary.problem)
                                            : row->summary.id;
    return results_group(results, row, hash_number(own, row->timer), "cache");
}

/* Whether a time differs from each of the earlier ones, in one direction and by enough. */
static enum change change_from(const struct history_point *earlier, size_t count,
                               const struct history_point *point) {
    enum change change = stats_change(stats_ratio(earlier->row->time, point->row->time));
    for (size_t i = 0; i < count; i++) {
        struct estimate ratio = stats_ratio(earlier[i].row->time, point->row->time);
        if (stats_change(ratio) != change || change == CHANGE_INCONCLUSIVE ||
            (ratio.value < LEAST_CHANGE && ratio.value > 1 / LEAST_CHANGE))
            return CHANGE_SAME;
    }
    return change;
}

/* One odd run of the same sources is the machine's noise, so the next run must then agree. */
static void find_changes(struct history_line *line) {
    struct history_point *points = line->points.items;
    for (size_t i = 1, level_start = 0; i < line->points.count; i++) {
        size_t count = i - level_start < RUNS_BEFORE ? i - level_start : RUNS_BEFORE;
        enum change change = change_from(&points[i - count], count, &points[i]);
        bool has_new_sources =
            !value_equal(points[i].row->summary.parameters[PARAMETER_SOURCES],
                         points[i - 1].row->summary.parameters[PARAMETER_SOURCES]);
        bool lasts = i + 1 < line->points.count &&
                     change_from(&points[i - count], count, &points[i + 1]) == change;
        if (change == CHANGE_SAME || !(has_new_sources || lasts))
            continue;
        points[i].change = change;
        points[i].ratio = stats_ratio(points[i - 1].row->time, points[i].row->time);
        line->change_count++;
        level_start = i;
    }
}

struct history history_of(const struct dataset *data, row_list rows) {
    struct arena *arena = data->arena;
    struct history history = {.runs = rows_group(arena, rows, run_of)};
    struct hash_index positions = {0};
    for (size_t run = 0; run < history.runs.count; run++) {
        row_list timed = rows_timed(arena, history.runs.items[run]);
        uint64_t *keys = arena_new(arena, timed.count, sizeof *keys);
        for (size_t i = 0; i < timed.count; i++)
            keys[i] = line_of(data->results, timed.items[i]);
        group_list groups = rows_partition(arena, timed, keys);
        EACH(group, groups) {
            const struct row *row = rows_fastest(*group);
            size_t line =
                hash_index_add(&positions, line_of(data->results, row), history.lines.count);
            if (line == history.lines.count)
                LIST_ADD(arena, history.lines, (struct history_line){0});
            LIST_ADD(arena, history.lines.items[line].points,
                     (struct history_point){row, run, .change = CHANGE_SAME});
        }
    }
    hash_index_release(&positions);
    EACH(line, history.lines)
        find_changes(line);
    return history;
}
