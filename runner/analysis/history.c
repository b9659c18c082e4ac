#include "analysis/history.h"

#include "analysis/dataset/combine.h"

enum { RUNS_BEFORE = 3 };
static const double LEAST_CHANGE = 1.05;

static uint64_t run_of(const struct row *row) {
    return value_hash(0, row->summary.parameters[PARAMETER_RUN]);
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
static bool mark_change(struct history_point *point, const struct history_point *next,
                        const struct history_point *earlier, size_t count) {
    enum change change = change_from(earlier, count, point);
    bool has_new_sources = !value_equal(point->row->summary.parameters[PARAMETER_SOURCES],
                                        point[-1].row->summary.parameters[PARAMETER_SOURCES]);
    if (change == CHANGE_SAME ||
        !(has_new_sources || (next && change_from(earlier, count, next) == change)))
        return false;
    point->change = change;
    point->ratio = stats_ratio(earlier[count - 1].row->time, point->row->time);
    point->other_run = earlier[count - 1].run;
    return true;
}

/* A step differs from the runs just before it. A drift differs only from the first runs since the
 * last change. */
static void find_changes(struct history_line *line) {
    struct history_point *points = line->points.items;
    for (size_t i = 1, level_start = 0; i < line->points.count; i++) {
        size_t count = i - level_start < RUNS_BEFORE ? i - level_start : RUNS_BEFORE;
        const struct history_point *next = i + 1 < line->points.count ? &points[i + 1] : NULL;
        if (mark_change(&points[i], next, &points[i - count], count) ||
            mark_change(&points[i], next, &points[level_start], count)) {
            line->change_count++;
            level_start = i;
        }
    }
}

static bool has_ended(const struct row *row) {
    return status_has_times(row->status) || status_is_failure(row->status);
}

/* Another timer starts another line. A failure has no timer, and joins the case's first line. */
static size_t line_of(const struct results *results, const struct row *row,
                      struct hash_index *positions, size_t new_line) {
    uint64_t key = row_across_runs(results, row);
    size_t line = new_line;
    if (!status_has_times(row->status)) {
        hash_index_find(positions, key, &line);
        return line;
    }
    line = hash_index_add(positions, hash_number(key, row->timer), new_line);
    hash_index_add(positions, key, line);
    return line;
}

static void add_point(struct arena *arena, struct history_line *line, struct history_point point) {
    bool has_times = status_has_times(point.row->status);
    point.starts_failing =
        !has_times && line->points.count &&
        (!line->failures.count || line->failures.items[line->failures.count - 1].run <
                                      line->points.items[line->points.count - 1].run);
    line->change_count += point.starts_failing;
    if (has_times)
        LIST_ADD(arena, line->points, point);
    else
        LIST_ADD(arena, line->failures, point);
}

struct history history_of(const struct dataset *data, row_list rows) {
    struct arena *arena = data->arena;
    struct history history = {.runs = rows_group(arena, rows, run_of)};
    struct hash_index positions = {0};
    for (size_t run = 0; run < history.runs.count; run++) {
        row_list ended = rows_filter(arena, history.runs.items[run], has_ended);
        uint64_t *keys = arena_new(arena, ended.count, sizeof *keys);
        for (size_t i = 0; i < ended.count; i++)
            keys[i] = row_across_runs(data->results, ended.items[i]);
        group_list groups = rows_partition(arena, ended, keys);
        EACH(group, groups) {
            const struct row *row = rows_fastest(*group);
            size_t line = line_of(data->results, row, &positions, history.lines.count);
            if (line >= history.lines.count)
                LIST_ADD(arena, history.lines, (struct history_line){0});
            add_point(arena, &history.lines.items[line],
                      (struct history_point){row, run, .change = CHANGE_SAME});
        }
    }
    hash_index_release(&positions);
    LIST_KEEP(line, history.lines, line->points.count);
    EACH(line, history.lines)
        find_changes(line);
    return history;
}
