/* Runs ksweep's search and schedule on stored times in place of a device.
 *
 * Usage: replay_search EXPERIMENT TIMES JOURNAL SEEDS NOISE [NAME=VALUE...], with settings as for
 * --set. TIMES has a line "CASE MICROSECONDS" for each case, with nan for one that fails. NOISE is
 * the relative standard deviation of a measurement. For each seed from 1 to SEEDS, it writes
 * JOURNAL anew, and prints the number of cases tried and the winner's stored time. */
#include <math.h>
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
    double noise;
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

/* A standard normal number, by Box and Muller's method. */
static double normal(uint64_t seed) {
    double radius = sqrt(-2 * log((double)(hash_number(seed, 0) | 1) * 0x1p-64));
    return radius * cos(2 * M_PI * (double)hash_number(seed, 1) * 0x1p-64);
}

static bool look_up(struct replay *replay, size_t row, unsigned restart, struct error *error) {
    uint64_t id = replay->results.rows.items[row].summary.id;
    uint64_t seed = hash_number(hash_number(id, replay->loaded.experiment.measuring.seed), restart);
    size_t position;
    if (!hash_index_find(&replay->index, id, &position))
        return error_set(error, "case %s has no stored time", case_name(id).text);
    double time_us = replay->times_us.items[position] * exp(replay->noise * normal(seed));
    struct measurement measurement =
        measurement_new(isnan(time_us) ? STATUS_INVALID : STATUS_OK, NULL);
    measurement.timer = TIMER_EVENTS;
    measurement.times_us = (number_list){&time_us, 1, 1};
    return journal_add_measurement(&replay->journal, id, restart, &measurement, error);
}

static bool search(struct replay *replay, struct error *error) {
    struct loaded_experiment *loaded = &replay->loaded;
    loaded->plan.cases.count = 0;
    bool ok =
        journal_clear(&replay->journal, error) &&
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
    size_t position;
    EACH(row, replay->results.rows)
        if (row->is_winner && hash_index_find(&replay->index, row->summary.id, &position))
            printf("%zu %.9g\n", replay->results.rows.count, replay->times_us.items[position]);
    return ok;
}

enum { EXPERIMENT = 1, TIMES, JOURNAL, SEEDS, NOISE, FIRST_SETTING };

static bool run(struct replay *replay, size_t count, const char **words, struct error *error) {
    struct loaded_experiment *loaded = &replay->loaded;
    struct run_options options = {.settings = {words + FIRST_SETTING, count - FIRST_SETTING, 0}};
    replay->noise = strtod(words[NOISE], NULL);
    bool ok = load_experiment(loaded, words[EXPERIMENT], &options, error) &&
              load_stand_in(loaded, BACKEND_CPU, "stored", error) && load_cases(loaded, error) &&
              read_times(replay, words[TIMES], error) &&
              journal_init(&replay->journal, words[JOURNAL], &replay->results, error);
    for (uint64_t seed = 1; ok && seed <= strtoull(words[SEEDS], NULL, 10); seed++) {
        loaded->experiment.measuring.seed = seed;
        ok = search(replay, error);
    }
    return ok;
}

int main(int count, const char **words) {
    struct replay replay = {0};
    struct error error = {0};
    bool ok = count >= FIRST_SETTING
                  ? run(&replay, (size_t)count, words, &error)
                  : error_set(&error, "usage: replay_search EXPERIMENT TIMES JOURNAL SEEDS NOISE "
                                      "[NAME=VALUE...]");
    if (!ok)
        error_print(&error, stderr);
    journal_release(&replay.journal);
    results_release(&replay.results);
    hash_index_release(&replay.index);
    loaded_release(&replay.loaded);
    return ok ? EXIT_OK : EXIT_BAD_INPUT;
}
