#include <math.h>
#include <string.h>

#include "backend/api/sanitizer.h"
#include "backend/registry.h"
#include "base/file.h"
#include "cli/flags.h"
#include "experiment/fields.h"
#include "plan/expand.h"
#include "results/inputs.h"
#include "results/journal.h"
#include "run/load.h"
#include "supervisor/replay_hosted.h"
#include "supervisor/scratch.h"

enum { MIN_DIGITS = 4, MAX_LAUNCHES = 1000000 };

/* A case of a results folder, planned again. A zeroed one can be released. */
struct stored_case {
    struct arena arena;
    struct run_json run_json;
    struct results results;
    const struct row *row;
    struct loaded_experiment loaded;
    size_t index; /* in the plan */
};

/* Finds the row by its whole name, or else by a prefix that only one name has. */
static bool find_row(struct stored_case *stored, const char *folder, const char *name,
                     struct error *error) {
    size_t matches = 0;
    EACH(row, stored->results.rows) {
        struct case_name whole = row_name(row->summary.id);
        if (strlen(name) < MIN_DIGITS || !string_starts(whole.text, name))
            continue;
        stored->row = row;
        if (string_equal(whole.text, name))
            return true;
        matches++;
    }
    if (matches == 1)
        return true;
    error_set(error, "%s has %s '%s'", folder,
              matches ? "several cases that start with" : "no case", name);
    return error_hint(error, "the first column of its results.csv names the cases");
}

/* Finds the case in the plan, on the device at the same position as in the run, or else the first.
 */
static bool find_in_plan(struct stored_case *stored, struct error *error) {
    struct plan *plan = &stored->loaded.plan;
    struct search *search = loaded_search(&stored->loaded);
    struct case_summary wanted = stored->row->summary;
    size_t space;
    if (row_device_set(wanted.id) >= plan->device_sets.count)
        wanted.id = row_case(wanted.id);
    if (!(search ? search_init(search, plan, error) && search_recall(search, &wanted, &space, error)
                 : plan_expand(plan, error)))
        return false;
    for (stored->index = 0; stored->index < plan->cases.count; stored->index++) {
        struct arena arena = {0};
        struct case_summary summary;
        bool ok = plan_describe(plan, stored->index, &arena, &summary, error);
        arena_release(&arena);
        if (!ok || summary.id == wanted.id)
            return ok;
    }
    error_set(error, "the experiment has no such case on this machine");
    return error_hint(error, "cases that use device.* need a device with the same limits");
}

static bool plan_again(struct stored_case *stored, const char *folder, const char *device,
                       struct error *error) {
    struct loaded_experiment *loaded = &stored->loaded;
    struct run_options options = stored->run_json.options;
    options.backend = stored->row->summary.parameters[PARAMETER_BACKEND].word;
    options.device = device ? device : options.device;
    const char *path = path_join(&stored->arena, folder, stored->run_json.path);
    if (!inputs_folder_check(&stored->run_json, folder, error) ||
        !load_experiment(loaded, path, &options, error))
        return false;
    loaded->discovery.is_in_process = true;
    return load_devices(loaded, DEVICES_TO_RUN, error) && find_in_plan(stored, error);
}

/* A failed case gets as many launches as a restart has, since it may fail only now and then. */
static bool count_launches(struct invocation *invocation, const struct stored_case *stored,
                           unsigned *launches, struct error *error) {
    const struct measure_options *measuring = &stored->loaded.experiment.measuring;
    const struct node *flag = invocation_node(invocation, "--launches");
    int64_t count =
        status_is_failure(stored->row->status) ? 2 + measuring->warmup + measuring->repetitions : 1;
    bool ok = !flag || node_integer(&invocation->arena, flag, 1, MAX_LAUNCHES, &count, error);
    *launches = (unsigned)count;
    return ok;
}

/* The input that the case failed on, or else its first. */
static struct draw failed_draw(const struct row *row) {
    const double *metrics = row->metrics;
    return (struct draw){(enum input_kind)fmin(fmax(metrics[METRIC_INPUT_KIND], 0), INPUT_REDRAWN),
                         (uint64_t)fmin(fmax(metrics[METRIC_INPUT_SEED], 0), 0x1p63),
                         metrics[METRIC_SENSITIVITY] > 0,
                         (size_t)fmin(fmax(metrics[METRIC_OTHER_VALUES], 0), UINT32_MAX),
                         metrics[METRIC_INPUT_SPIKED] > 0};
}

/* Adds the input's setup and references to the replay, and returns the case's own job. */
static struct job *add_draw(struct stored_case *stored, struct draw draw, struct replay *replay,
                            struct error *error) {
    struct plan *plan = &stored->loaded.plan;
    struct case_jobs jobs;
    if (!plan_jobs(plan, stored->index, draw, (struct job_folders){.scratch = replay->scratch},
                   &stored->arena, &jobs, error))
        return NULL;
    bool has_devices = jobs.of[SCOPE_CASE] != NULL;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        has_devices &= !jobs.of[scope] || jobs.of[scope]->device;
        if (jobs.of[scope] && jobs.of[scope]->output_prefix)
            LIST_ADD(&stored->arena, replay->references, jobs.of[scope]);
    }
    if (jobs.sensitivity)
        LIST_ADD(&stored->arena, replay->references, jobs.sensitivity);
    if (!has_devices)
        error_set(error, "this machine lacks a device that the case needs");
    return has_devices ? jobs.of[SCOPE_CASE] : NULL;
}

static bool make_jobs(struct stored_case *stored, struct replay *replay, struct error *error) {
    struct draw failed = failed_draw(stored->row), first = failed;
    first.kind = INPUT_FIRST;
    replay->scratch = scratch_create(&stored->arena, NULL, error);
    replay->poisons_stacks = status_is_failure(stored->row->status);
    /* An access that crashed is far from its buffer, and on the heap it might land in another. */
    replay->is_sanitized = sanitizer_is_present() && stored->row->status != STATUS_CRASHED;
    if (!replay->scratch || !(replay->job = add_draw(stored, first, replay, error)))
        return false;
    if (failed.kind == INPUT_FIRST)
        return true;
    const struct job *second = add_draw(stored, failed, replay, error);
    if (second)
        LIST_ADD(&stored->arena, replay->job->other_inputs,
                 (struct input){second->buffers.items, false});
    return second != NULL;
}

static enum exit_status play(const struct stored_case *stored, struct replay *replay) {
    const struct row *row = stored->row;
    struct failure failure = {0};
    fprintf(stderr, "Replaying case %s on %s. In the run it was %s%s%s.\n",
            row_name(row->summary.id).text, replay->job->device->name, status_names[row->status],
            row->reason ? ": " : "", row->reason ? row->reason : "");
    if (replay_run(replay, &failure)) {
        printf("Every check passed in %u launch%s.\n", replay->launches,
               replay->launches > 1 ? "es" : "");
        return EXIT_OK;
    }
    printf("%s: %s\n", status_names[failure.status], failure.reason);
    return status_is_failure(failure.status) ? EXIT_CASE_FAILED : EXIT_NOTHING_MEASURED;
}

static int run(struct invocation *invocation, struct error *error) {
    const char *folder = invocation->operands.items[0], *name = invocation->operands.items[1];
    struct stored_case stored = {0};
    struct replay replay = {.run_hosted = replay_in_interpreter};
    bool is_found =
        run_json_read(&stored.run_json, folder, error) &&
        journal_read(path_join(&stored.arena, folder, JOURNAL_NAME), &stored.results, error) &&
        find_row(&stored, folder, name, error) &&
        plan_again(&stored, folder, invocation_flag(invocation, "--device"), error) &&
        count_launches(invocation, &stored, &replay.launches, error);
    enum exit_status status = !is_found                            ? EXIT_BAD_INPUT
                              : make_jobs(&stored, &replay, error) ? play(&stored, &replay)
                                                                   : EXIT_NOTHING_MEASURED;
    if (replay.scratch)
        folder_remove(replay.scratch);
    loaded_release(&stored.loaded);
    results_release(&stored.results);
    run_json_release(&stored.run_json);
    arena_release(&stored.arena);
    return (int)status;
}

static const struct flag flags[] = {
    {"--launches", "N", "by default one, or for a failed case as many as a restart has", false},
    {"--device", "D", "another device than the run's: an index, a UUID or part of a name", false},
    {0},
};

const struct cli_command replay_command = {
    "replay",
    "DIR CASE",
    2,
    2,
    "Run one stored case in one process, for a profiler, sanitizer or debugger",
    flags,
    run,
};
