#include "analysis/winners.h"

#include <math.h>

#include "analysis/dataset/axes.h"
#include "stats/set_cover.h"

static bool can_win(const struct row *row) {
    return !isnan(row->cost) && row_competes(row);
}

static uint64_t configuration_of(const struct dataset *data, const struct row *row, key_list axes) {
    uint64_t hash = row_target(row);
    EACH(axis, axes)
        hash = value_hash(hash, dataset_cell(data, row, *axis));
    return hash;
}

static void find_axes(const struct dataset *data, row_list rows, struct winners *winners) {
    group_list contests = rows_group(data->arena, rows, row_comparison_group);
    key_list axes = axes_varying(data, rows);
    EACH(axis, axes) {
        bool is_tuned = LIST_ANY(contest, contests, column_varies(data, *contest, *axis));
        key_list *list = is_tuned ? &winners->tuned_axes : &winners->problem_axes;
        LIST_ADD(data->arena, *list, *axis);
    }
}

/* `contests` has the cases of each of one device's problems, the best first. */
static void choose_on_device(const struct dataset *data, group_list contests, double within,
                             struct winners *winners) {
    struct arena *arena = data->arena;
    struct hash_index configurations = {0};
    index_list *options = arena_new(arena, contests.count, sizeof *options);
    for (size_t i = 0; i < contests.count; i++) {
        row_list *rows = &contests.items[i];
        const struct row *best = rows->items[0];
        LIST_KEEP(row, *rows,
                  *row == best ||
                      (within && (*row)->cost <= best->cost + within * fabs(best->cost)));
        EACH(row, *rows)
            LIST_ADD(arena, options[i],
                     hash_index_add(&configurations,
                                    configuration_of(data, *row, winners->tuned_axes),
                                    configurations.count));
    }
    bool *is_chosen = arena_new(arena, configurations.count, sizeof *is_chosen);
    winners->is_fewest &= set_cover(options, contests.count, configurations.count, is_chosen);
    for (size_t i = 0; i < configurations.count; i++)
        winners->configuration_count += is_chosen[i];
    for (size_t i = 0; i < contests.count; i++) {
        const size_t *first = LIST_FIND(option, options[i], is_chosen[*option]);
        const struct row **rows = contests.items[i].items;
        LIST_ADD(arena, winners->all,
                 (struct winner){rows[first - options[i].items], .best = rows[0]});
    }
    hash_index_release(&configurations);
}

struct winners winners_of(const struct dataset *data, row_list rows, double within) {
    struct arena *arena = data->arena;
    struct winners winners = {.is_fewest = true};
    rows = rows_filter(arena, rows, row_has_device);
    find_axes(data, rows, &winners);
    group_list devices = dataset_group(data, rows, dataset_device_keys(data));
    EACH(device, devices) {
        group_list contests = rows_group(arena, *device, row_comparison_group), timed = {0};
        EACH(contest, contests) {
            row_list able = rows_by_cost(arena, rows_filter(arena, *contest, can_win));
            const struct row *first = rows_fastest(*contest);
            if (able.count)
                LIST_ADD(arena, timed, able);
            else if (first->status != STATUS_SKIPPED)
                LIST_ADD(arena, winners.failures, first);
        }
        index_list ties = {0};
        EACH(contest, timed)
            LIST_ADD(arena, ties,
                     LIST_COUNT(
                         row, *contest,
                         row != contest->items && !data->results->search.objective &&
                             stats_is_best((*row)->time, estimate_high(contest->items[0]->time))));
        size_t start = winners.all.count;
        choose_on_device(data, timed, within, &winners);
        for (size_t i = 0; i < ties.count; i++)
            winners.all.items[start + i].tie_count = ties.items[i];
    }
    return winners;
}
