#include "run/run.h"

#include "base/file.h"
#include "experiment/fields.h"
#include "host/cpu.h"
#include "report/report.h"
#include "results/folder.h"
#include "run/journal_sync.h"
#include "supervisor/scratch.h"
#include "supervisor/signals.h"
#include "supervisor/supervisor.h"

/* A zeroed one can be released. */
struct run {
    struct arena arena;
    struct planning planning;
    struct shard shard;
    const char *folder;
    struct results results;
    struct journal journal;
    struct provenance provenance;
    struct supervisor supervisor;
};

static void run_release(struct run *run) {
    journal_release(&run->journal);
    results_release(&run->results);
    provenance_release(&run->provenance);
    planning_release(&run->planning);
    arena_release(&run->arena);
}

bool pace_read(struct invocation *invocation, struct pace *pace, struct error *error) {
    const struct node *jobs_flag = invocation_node(invocation, "--jobs"),
                      *wait_flag = invocation_node(invocation, "--wait-idle");
    int64_t jobs = (int64_t)host_core_count();
    bool ok = !jobs_flag || node_integer(&invocation->arena, jobs_flag, 1, 256, &jobs, error);
    *pace = (struct pace){(size_t)jobs, 0};
    return ok && (!wait_flag || node_seconds(wait_flag, &pace->idle_wait_s, error));
}

static bool make_plan(struct run *run, const char *path, const struct run_options *options,
                      struct error *error) {
    return shard_parse(options->shard, &run->shard, error) &&
           planning_init(&run->planning, path, options, error) &&
           (!run->shard.count || planning_refuse_search(&run->planning, error)) &&
           planning_find_devices(&run->planning, DEVICES_TO_RUN, error) && !signal_caught();
}

static bool record_picks(struct run *run, bool *has_new_picks, struct error *error) {
    struct results view = run->shard.count ? shard_view(&run->results, &run->arena) : run->results;
    index_list picks = report_picks(&run->planning.experiment, &view, &run->arena);
    *has_new_picks = false;
    EACH(pick, picks) {
        const struct row *row = &run->results.rows.items[*pick];
        if (row->is_selected || row->summary.shard_role != SHARD_ROLE_OWN)
            continue;
        *has_new_picks = true;
        if (!journal_add_pick(&run->journal, row->summary.id, error))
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

static enum exit_status measure_and_report(struct run *run, struct pace pace, struct error *error) {
    struct planning *planning = &run->planning;
    const char *logs = path_join(&run->arena, run->folder, "logs");
    run->supervisor = (struct supervisor){&planning->plan,
                                          &planning->discovery,
                                          &run->journal,
                                          &run->provenance,
                                          run->folder,
                                          .jobs = pace.jobs,
                                          .idle_wait_s = pace.idle_wait_s,
                                          .search = planning_search(planning)};
    supervisor_recall(&run->supervisor);
    scratch_remove_linked(run->folder);
    bool ok = folder_create(logs, error) &&
              (run->supervisor.scratch = scratch_create_linked(&run->arena, run->folder, error)) &&
              measure(run, error);
    scratch_remove_linked(run->folder); /* on a full disk this may make room for the report */
    struct error later;
    ok &= provenance_write(&run->provenance, run->folder, ok ? error : &later);
    bool offers_to_wait = !pace.idle_wait_s && saw_busy_device(&run->results);
    plan_release(&run->planning.plan);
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
    if (!ok || !planning->search.mistake)
        return ok ? status : EXIT_NOTHING_MEASURED;
    *error = *planning->search.mistake;
    return EXIT_BAD_INPUT;
}

static bool enrol_cases(struct run *run, struct error *error) {
    run->planning.search.provenance = &run->provenance;
    run->planning.search.folder = run->folder;
    return enrol(&run->planning, &run->shard, &run->journal, error);
}

/* In the order that lets `resume` pick up after any step: run.json tells that inputs/ is whole. */
static bool begin(struct run *run, const struct invocation *invocation, struct error *error) {
    const struct planning *planning = &run->planning;
    provenance_init(&run->provenance, &planning->experiment, invocation->words, &planning->options);
    planning_describe_devices(planning, &run->provenance);
    return provenance_keep_inputs(&run->provenance, &planning->experiment, planning->files,
                                  run->folder, error) &&
           provenance_write(&run->provenance, run->folder, error) && enrol_cases(run, error);
}

static enum exit_status start(struct run *run, const struct invocation *invocation, const char *out,
                              struct pace pace, struct error *error) {
    bool existed = out && path_resolve(&run->arena, out);
    if (!(run->folder =
              results_folder_create(&run->arena, out, run->planning.experiment.name, error)))
        return existed ? EXIT_BAD_INPUT : EXIT_NOTHING_MEASURED;
    if (!results_folder_enter(run->folder, &run->journal, &run->results, error))
        return run->journal.is_taken ? EXIT_BAD_INPUT : EXIT_NOTHING_MEASURED;
    /* Another run may have come and gone since the folder was found empty. */
    if (!results_folder_create(&run->arena, run->folder, NULL, error))
        return EXIT_BAD_INPUT;
    if (!begin(run, invocation, error))
        return EXIT_NOTHING_MEASURED;
    return measure_and_report(run, pace, error);
}

enum exit_status running_start(const struct invocation *invocation, const char *path,
                               const struct run_options *options, const char *out, struct pace pace,
                               struct error *error) {
    struct run run = {0};
    enum exit_status status =
        make_plan(&run, path, options, error) && planning_expand(&run.planning, error)
            ? start(&run, invocation, out, pace, error)
            : EXIT_BAD_INPUT;
    run_release(&run);
    return status;
}

static bool check_devices(struct run *run, struct error *error) {
    struct provenance here = {json_pack("{s[]}", "devices")};
    planning_describe_devices(&run->planning, &here);
    const char *change = provenance_device_change(&run->provenance, &here, &run->arena);
    provenance_release(&here);
    if (!change)
        return true;
    error_set(error, "%s began on other devices: %s", run->folder, change);
    return error_hint(error, "their times cannot be mixed; resume it there, or run it anew here");
}

static bool check_original(struct run *run, const char *original, struct error *error) {
    return provenance_check_originals(&run->provenance, &run->planning.experiment,
                                      run->planning.files, original, error) ||
           error_hint(error, "choose another --out, or finish the old run with 'ksweep resume %s'",
                      run->folder);
}

static bool take_up(struct run *run, const char *original, struct error *error) {
    struct provenance *provenance = &run->provenance;
    if (!provenance_read(provenance, run->folder, error) ||
        !results_folder_enter(run->folder, &run->journal, &run->results, error))
        return false;
    struct run_options options = provenance_options(provenance, &run->arena);
    const char *path = path_join(&run->arena, run->folder, provenance_experiment(provenance));
    if (!provenance_check_inputs(provenance, run->folder, error) ||
        !make_plan(run, path, &options, error) || !check_devices(run, error) ||
        !planning_expand(&run->planning, error) ||
        !provenance_check_files(provenance, run->planning.files, error) ||
        (original && !check_original(run, original, error)))
        return false;
    provenance_add_resumption(provenance);
    return enrol_cases(run, error);
}

enum exit_status running_resume(const char *folder, const char *original, struct pace pace,
                                struct error *error) {
    struct run run = {.folder = folder};
    enum exit_status status = take_up(&run, original, error) ? measure_and_report(&run, pace, error)
                              : run.journal.stream && ferror(run.journal.stream)
                                  ? EXIT_NOTHING_MEASURED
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
