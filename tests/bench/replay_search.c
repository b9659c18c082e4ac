/* Runs ksweep's search and schedule on stored times in place of a GPU.
 *
 * Usage: replay_search EXPERIMENT TIMES JOURNAL [NAME=VALUE...], with settings as for --set. TIMES
 * has a line "CASE MICROSECONDS" for each case of the variant `tiled`. Writes a new JOURNAL, and
 * prints the number of cases tried and the winner's time. */
#include <stdlib.h>

#include "results/derive.h"
#include "run/load.h"
#include "supervisor/schedule.h"
#include "supervisor/supervisor.h"

struct replay {
    struct loaded_experiment loaded;
    struct results results;
    struct journal journal;
    struct hash_index index;
    number_list times_us;
};

static bool read_times(struct replay *replay, const char *path, struct error *error) {
    FILE *file = fopen(path, "r");
    if (!file)
        return error_errno(error, "cannot read %s", path);
    for (char line[80], *rest; fgets(line, sizeof line, file);) {
        hash_index_add(&replay->index, strtoull(line, &rest, 16), replay->times_us.count);
        LIST_ADD(&replay->loaded.arena, replay->times_us, strtod(rest, NULL));
    }
    fclose(file);
    return true;
}

static bool look_up(struct replay *replay, size_t row, unsigned restart, struct error *error) {
    uint64_t id = replay->results.rows.items[row].summary.id;
    size_t position;
    if (!hash_index_find(&replay->index, id, &position))
        return error_set(error, "case %s has no stored time", case_name(id).text);
    struct measurement measurement = measurement_new(STATUS_OK, NULL);
    measurement.timer = TIMER_EVENTS;
    measurement.times_us = (number_list){&replay->times_us.items[position], 1, 1};
    return journal_add_measurement(&replay->journal, id, restart, &measurement, error);
}

static bool search(struct replay *replay, struct error *error) {
    struct loaded_experiment *loaded = &replay->loaded;
    bool ok =
        journal_add_plan(&replay->journal, loaded->plan.parameters, (string_list){0}, 0, error) &&
        journal_add_search(&replay->journal, search_describe(&loaded->search), error);
    for (bool goes_on = true; ok && goes_on;) {
        struct batch batch = schedule_next(&loaded->experiment.measuring, &replay->results);
        if (!batch.rows.count) {
            results_derive(&replay->results);
            struct search_step step = search_advance(&loaded->search, &replay->results);
            goes_on = !search_step_is_empty(&step);
            ok = search_step_record(&step, &loaded->plan, &replay->journal, NULL, NULL, error);
        }
        EACH(row, batch.rows)
            ok = ok && look_up(replay, *row, batch.restart, error);
        free(batch.rows.items);
    }
    return ok;
}

static bool run(struct replay *replay, const char **paths, string_list settings,
                struct error *error) {
    struct run_options options = {settings, .only = "variant == tiled", .backend = "cuda"};
    if (!load_experiment(&replay->loaded, paths[0], &options, error))
        return false;
    if (!load_stand_in(&replay->loaded, BACKEND_CUDA, "sm_90", error) ||
        !load_cases(&replay->loaded, error) || !read_times(replay, paths[1], error) ||
        !journal_init(&replay->journal, paths[2], &replay->results, error) ||
        !search(replay, error))
        return false;
    EACH(row, replay->results.rows)
        if (row->is_selected)
            printf("%zu %.9g\n", replay->results.rows.count, row->time.value);
    return true;
}

int main(int count, const char **words) {
    enum { FIRST_SETTING = 4 };
    struct replay replay = {0};
    struct error error = {0};
    bool ok =
        count >= FIRST_SETTING
            ? run(&replay, words + 1,
                  (string_list){words + FIRST_SETTING, (size_t)count - FIRST_SETTING, 0}, &error)
            : error_set(&error, "usage: replay_search EXPERIMENT TIMES JOURNAL [NAME=VALUE...]");
    if (!ok)
        error_print(&error, stderr);
    journal_release(&replay.journal);
    results_release(&replay.results);
    hash_index_release(&replay.index);
    loaded_release(&replay.loaded);
    return ok ? EXIT_OK : EXIT_BAD_INPUT;
}
