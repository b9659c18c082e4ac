#include "run/rerun.h"

#include "analysis/dataset/describe.h"
#include "base/clock.h"
#include "base/file.h"
#include "results/inputs.h"
#include "run/state.h"
#include "supervisor/signals.h"

/* The runs are compared after each of these numbers of restarts. */
static const unsigned looks[] = {12, 24, 48, 96, 192};
static const double FALSE_ALARM_RISK = 0.01; /* of all cases and looks together */

enum { OLD, NEW, SIDES };

static uint64_t contest_of(const struct row *row) {
    return hash_number(row_target(row), row->comparison_group);
}

/* Makes a sweep of a search's winners. Where no case has a time, a failed one stands for them. */
static bool keep_winners(struct loaded_experiment *loaded, const struct results_folder *stored,
                         struct error *error) {
    group_list contests = rows_group(&loaded->arena, stored->data.rows, contest_of);
    EACH(contest, contests) {
        const struct row *winner = rows_least_costly(*contest);
        size_t space = 0;
        if (!search_recall(&loaded->search, &winner->summary, &space, error))
            return false;
        if (space == NO_SPACE)
            return error_set(error, "case %s of %s is not among this machine's cases",
                             case_name(winner->summary.id).text, stored->path);
    }
    string_list files = files_take_new(loaded->plan.files, &loaded->arena);
    LIST_ADD_ALL(&loaded->arena, loaded->files, files);
    loaded->experiment.measuring.search.is_on = false;
    return true;
}

static bool check_searched(const struct results_folder *stored, struct error *error) {
    if (!stored->results.search.strategy || !stored->data.is_unfinished)
        return true;
    error_set(error, "the search in %s is unfinished, and has no winner to measure", stored->path);
    error_hint(error, "finish it with 'ksweep resume %s'", stored->path);
    return error_blame_machine(error);
}

static bool open_side(struct run *run, const struct results_folder *stored, const char *name,
                      const struct rerun_request *request, struct error *error) {
    struct loaded_experiment *loaded = &run->loaded;
    run->folder = path_join(&run->arena, request->folder, name);
    if (!check_searched(stored, error) || !inputs_folder_check(&stored->run, stored->path, error) ||
        !run_make_plan(run, path_join(&run->arena, stored->path, stored->run.path),
                       &stored->run.options, error) ||
        !load_cases(loaded, error) ||
        !inputs_folder_check_files(&stored->run, loaded->files, error) ||
        (loaded_search(loaded) && !keep_winners(loaded, stored, error)))
        return false;
    /* The order within a turn is random, so turns need no time between them. */
    struct measure_options *measuring = &loaded->experiment.measuring;
    measuring->restarts = looks[0];
    measuring->spacing_s = measuring->precision = 0;
    if (run_create_folder(run, request->command, error) != RUN_ENDED)
        return error_blame_machine(error);
    run_json_copy_commit(&run->run_json, &stored->run);
    return run_start_supervisor(run, request->limits, error) || error_blame_machine(error);
}

static bool take_turn(struct run *runs, unsigned restart, uint64_t seed, struct error *error) {
    size_t first = hash_number(seed, restart) % SIDES;
    for (size_t i = 0; i < SIDES; i++) {
        struct run *run = &runs[(first + i) % SIDES];
        run->loaded.experiment.measuring.restarts = restart;
        bool ok = supervisor_run(&run->supervisor, error);
        supervisor_pause(&run->supervisor);
        if (!ok || (signal_caught() && !error_set(error, "the rerun was interrupted")))
            return error_blame_machine(error);
    }
    return true;
}

static bool look(struct run *runs, struct results_folder **folders, struct comparison *comparison,
                 struct error *error) {
    for (size_t side = 0; side < SIDES; side++) {
        results_folder_release(folders[side]);
        if (!run_json_write(&runs[side].run_json, runs[side].folder, error) ||
            !results_folder_init(folders[side], runs[side].folder, error))
            return false;
        folders[side]->path = arena_string(&folders[side]->arena, runs[side].folder);
    }
    if (!comparison_init(comparison, folders[OLD], folders[NEW], error))
        return false;
    const size_t count = COUNT_OF(looks);
    comparison_pair_restarts(comparison, FALSE_ALARM_RISK / (double)count);
    return true;
}

static size_t resume_undecided(struct run *runs, pair_list pairs, const struct gate *gate) {
    size_t count = 0;
    EACH(pair, pairs)
        if (gate_is_undecided(gate, pair)) {
            results_find(&runs[OLD].results, pair->old->summary.id)->is_postponed = false;
            results_find(&runs[NEW].results, pair->new->summary.id)->is_postponed = false;
            count++;
        }
    return count;
}

/* Leaves only the undecided cases to be measured further, and returns their number. */
static size_t keep_undecided(struct run *runs, const struct comparison *comparison,
                             const struct gate *gate) {
    for (size_t side = 0; side < SIDES; side++)
        EACH(row, runs[side].results.rows)
            row->is_postponed = true;
    return resume_undecided(runs, comparison->pairs, gate) +
           resume_undecided(runs, comparison->bests, gate);
}

static bool measure(struct run *runs, struct results_folder **folders, const struct gate *gate,
                    struct comparison *comparison, struct error *error) {
    uint64_t seed = (uint64_t)clock_ns();
    unsigned restart = 1;
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        for (; restart <= looks[i]; restart++)
            if (!take_turn(runs, restart, seed, error))
                return false;
        if (!look(runs, folders, comparison, error))
            return false;
        size_t undecided = keep_undecided(runs, comparison, gate);
        if (!undecided)
            break;
        fprintf(stderr, "After %u restarts of each side: %s undecided.\n", looks[i],
                describe_count(comparison->arena, undecided, "case"));
    }
    return true;
}

bool rerun_compare(struct results_folder *old, struct results_folder *new,
                   const struct rerun_request *request, struct comparison *comparison,
                   struct error *error) {
    static const char *const names[] = {"old", "new"};
    struct run *runs = memory_new(SIDES, sizeof *runs);
    struct results_folder stored[] = {*old, *new}, *fresh[] = {old, new};
    bool is_of_searches = old->results.search.strategy || new->results.search.strategy;
    *old = *new = (struct results_folder){0};
    bool ok = true;
    for (size_t side = 0; side < SIDES; side++)
        ok = ok && open_side(&runs[side], &stored[side], names[side], request, error);
    ok = ok && measure(runs, fresh, &request->gate, comparison, error);
    comparison->is_of_searches = is_of_searches;
    for (size_t side = 0; side < SIDES; side++) {
        struct error later;
        if (runs[side].supervisor.folder)
            ok &= run_stop_supervisor(&runs[side], ok ? error : &later);
        run_release(&runs[side]);
        results_folder_release(&stored[side]);
    }
    free(runs);
    return ok;
}
