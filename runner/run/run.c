#include "run/run.h"

#include "analysis/analysis.h"
#include "base/file.h"
#include "experiment/fields.h"
#include "host/cpu.h"
#include "report/report.h"
#include "results/folder.h"
#include "results/inputs.h"
#include "run/journal_sync.h"
#include "supervisor/consistency.h"
#include "supervisor/scratch.h"
#include "supervisor/search_step.h"
#include "supervisor/signals.h"

/* A zeroed one can be released. */
struct run {
    struct arena arena;
    struct loaded_experiment loaded;
    struct shard shard;
    const char *folder;
    struct results results;
    struct journal journal;
    struct run_json run_json;
    struct supervisor supervisor;
};

static void run_release(struct run *run) {
    journal_release(&run->journal);
    results_release(&run->results);
    run_json_release(&run->run_json);
    loaded_release(&run->loaded);
    arena_release(&run->arena);
}

bool run_limits_read(struct invocation *invocation, struct run_limits *limits,
                     struct error *error) {
    const struct node *jobs_flag = invocation_node(invocation, "--jobs"),
                      *wait_flag = invocation_node(invocation, "--wait-idle");
    int64_t jobs = (int64_t)host_core_count();
    bool ok = !jobs_flag || node_integer(&invocation->arena, jobs_flag, 1, 256, &jobs, error);
    *limits = (struct run_limits){(size_t)jobs, 0};
    return ok && (!wait_flag || node_seconds(wait_flag, &limits->idle_wait_s, error));
}

static bool make_plan(struct run *run, const char *path, const struct run_options *options,
                      struct error *error) {
    return shard_parse(options->shard, &run->shard, error) &&
           load_experiment(&run->loaded, path, options, error) &&
           (!run->shard.count || loaded_refuse_search(&run->loaded, error)) &&
           load_devices(&run->loaded, DEVICES_TO_RUN, error) && !signal_caught();
}

static bool record_picks(struct run *run, bool *has_new_picks, struct error *error) {
    struct results view = run->shard.count ? shard_view(&run->results, &run->arena) : run->results;
    index_list picks = analysis_rows_to_confirm(&run->loaded.experiment, &view, &run->arena);
    *has_new_picks = false;
    EACH(pick, picks) {
        const struct row *row = &run->results.rows.items[*pick];
        if (row->is_selected || row->summary.shard_role != SHARD_ROLE_OWN)
            continue;
        *has_new_picks = true;
        if (!journal_add_selection(&run->journal, row->summary.id, error))
            return false;
    }
    return true;
}

/* A pick that fails when it is measured again makes another case the fastest, so this repeats. */
static bool measure(struct run *run, struct error *error) {
    bool ok = true;
    for (bool has_new_picks = true; ok && has_new_picks && !signal_caught();)
        ok = supervisor_run(&run->supervisor, error) &&
             (signal_caught() || record_picks(run, &has_new_picks, error));
    return ok;
}

static bool saw_busy_device(const struct results *results) {
    unsigned warnings = 0;
    EACH(row, results->rows)
        warnings |= row->warnings;
    return warnings & WARNING_BIT(WARNING_BUSY_DEVICE);
}

static enum exit_status measure_and_report(struct run *run, struct run_limits limits,
                                           struct error *error) {
    struct loaded_experiment *loaded = &run->loaded;
    const char *logs = path_join(&run->arena, run->folder, "logs");
    run->supervisor = (struct supervisor){&loaded->plan,
                                          &loaded->discovery,
                                          &run->journal,
                                          &run->run_json,
                                          run->folder,
                                          .jobs = limits.jobs,
                                          .idle_wait_s = limits.idle_wait_s,
                                          .search = loaded_search(loaded)};
    consistency_recall_timers(&run->supervisor);
    scratch_remove_linked(run->folder);
    bool ok = folder_create(logs, error) &&
              (run->supervisor.scratch = scratch_create_linked(&run->arena, run->folder, error)) &&
              measure(run, error);
    scratch_remove_linked(run->folder); /* on a full disk this may make room for the report */
    struct error later;
    ok &= run_json_write(&run->run_json, run->folder, ok ? error : &later);
    bool offers_to_wait = !limits.idle_wait_s && saw_busy_device(&run->results);
    plan_release(&run->loaded.plan);
    results_release(&run->results); /* the report reads the folder */
    memory_give_back();
    enum exit_status status;
    report_write(run->folder, true, &status, ok ? error : &later);
    supervisor_release(&run->supervisor); /* last, so that the workers' exits overlap the report */
    fflush(stdout);
    if (offers_to_wait)
        fputs("A device was busy. With --wait-idle 10min, a run waits for it.\n", stderr);
    if (!ok)
        error_record_hint(error, "what was measured is kept; 'ksweep resume %s' goes on from there",
                          run->folder);
    else if (signal_caught())
        fprintf(stderr, "What was measured is kept; 'ksweep resume %s' goes on from there.\n",
                run->folder);
    if (!ok || !loaded->search.mistake)
        return ok ? status : EXIT_NOTHING_MEASURED;
    *error = *loaded->search.mistake;
    return EXIT_BAD_INPUT;
}

static bool sync_journal(struct run *run, struct error *error) {
    struct search *search = loaded_search(&run->loaded);
    if (!journal_sync(&run->loaded, &run->shard, &run->journal, error))
        return false;
    struct search_step step =
        search ? search_begin(search, &run->results) : (struct search_step){0};
    return search_step_record(&step, &run->loaded.plan, &run->journal, &run->run_json, run->folder,
                              error);
}

/* In the order that lets `resume` pick up after any step: run.json tells that inputs/ is whole. */
static bool begin(struct run *run, const struct invocation *invocation, struct error *error) {
    const struct loaded_experiment *loaded = &run->loaded;
    run->run_json = run_json_new(&loaded->experiment, invocation->words, &loaded->options);
    loaded_describe_devices(loaded, &run->run_json);
    return inputs_folder_create(&run->run_json, &loaded->experiment, loaded->files, run->folder,
                                error) &&
           run_json_write(&run->run_json, run->folder, error) && sync_journal(run, error);
}

static enum exit_status start(struct run *run, const struct invocation *invocation, const char *out,
                              struct run_limits limits, struct error *error) {
    bool existed = out && path_resolve(&run->arena, out);
    if (!(run->folder =
              results_folder_create(&run->arena, out, run->loaded.experiment.name, error)))
        return existed ? EXIT_BAD_INPUT : EXIT_NOTHING_MEASURED;
    if (!results_folder_enter(run->folder, &run->journal, &run->results, error))
        return run->journal.is_taken ? EXIT_BAD_INPUT : EXIT_NOTHING_MEASURED;
    /* Another run may have come and gone since the folder was found empty. */
    if (!results_folder_create(&run->arena, run->folder, NULL, error))
        return EXIT_BAD_INPUT;
    if (!begin(run, invocation, error))
        return EXIT_NOTHING_MEASURED;
    return measure_and_report(run, limits, error);
}

enum exit_status run_start(const struct invocation *invocation, const char *path,
                           const struct run_options *options, const char *out,
                           struct run_limits limits, struct error *error) {
    struct run run = {0};
    enum exit_status status =
        make_plan(&run, path, options, error) && load_cases(&run.loaded, error)
            ? start(&run, invocation, out, limits, error)
            : EXIT_BAD_INPUT;
    run_release(&run);
    return status;
}

static bool check_devices(struct run *run, struct error *error) {
    struct run_json here = run_json_empty();
    loaded_describe_devices(&run->loaded, &here);
    const char *change = run_json_device_change(&run->run_json, &here, &run->arena);
    run_json_release(&here);
    if (!change)
        return true;
    error_set(error, "%s began on other devices: %s", run->folder, change);
    return error_hint(error, "their times cannot be mixed; resume it there, or run it anew here");
}

static bool check_original(struct run *run, const char *original, struct error *error) {
    return inputs_folder_check_originals(&run->run_json, &run->loaded.experiment, run->loaded.files,
                                         original, error) ||
           error_hint(error, "choose another --out, or finish the old run with 'ksweep resume %s'",
                      run->folder);
}

static bool reopen(struct run *run, const char *original, struct error *error) {
    struct run_json *run_json = &run->run_json;
    if (!run_json_read(run_json, run->folder, error) ||
        !results_folder_enter(run->folder, &run->journal, &run->results, error))
        return false;
    const char *path = path_join(&run->arena, run->folder, run_json->path);
    if (!inputs_folder_check(run_json, run->folder, error) ||
        !make_plan(run, path, &run_json->options, error) || !check_devices(run, error) ||
        !load_cases(&run->loaded, error) ||
        !inputs_folder_check_files(run_json, run->loaded.files, error) ||
        (original && !check_original(run, original, error)))
        return false;
    run_json_add_resumption(run_json);
    return sync_journal(run, error);
}

enum exit_status run_resume(const char *folder, const char *original, struct run_limits limits,
                            struct error *error) {
    struct run run = {.folder = folder};
    enum exit_status status =
        reopen(&run, original, error)                      ? measure_and_report(&run, limits, error)
        : run.journal.stream && ferror(run.journal.stream) ? EXIT_NOTHING_MEASURED
                                                           : EXIT_BAD_INPUT;
    run_release(&run);
    return status;
}

int running_exit_status(enum exit_status status) {
    if (!signal_caught())
        return (int)status;
    fputs("Interrupted.\n", stderr);
    return EXIT_SIGNAL_BASE + signal_caught();
}
