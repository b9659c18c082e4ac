#include "backend/backend.h"
#include "base/file.h"
#include "base/host.h"
#include "cli/commands.h"
#include "cli/planning.h"
#include "experiment/field.h"
#include "report/report.h"
#include "results/folder.h"
#include "supervisor/scratch.h"
#include "supervisor/signals.h"
#include "supervisor/supervisor.h"

struct run {
    struct arena arena;
    struct planning planning;
    const char *folder;
    struct results results;
    struct journal journal;
    struct provenance provenance;
    struct supervisor supervisor;
};

static bool record_plan(struct run *run, struct error *error) {
    struct plan *plan = &run->planning.plan;
    bool ok = journal_init(&run->journal, path_join(&run->arena, run->folder, "journal.jsonl"),
                           &run->results, error) &&
              journal_add_plan(&run->journal, plan->settings, plan->experiment->protocol.precision,
                               error);
    for (size_t index = 0; ok && index < plan->cases.count; index++) {
        struct arena arena = {0};
        struct case_summary summary;
        ok = plan_describe(plan, index, &arena, &summary, error) &&
             journal_add_case(&run->journal, &summary, error);
        arena_release(&arena);
    }
    return ok && journal_flush(&run->journal, error);
}

static bool record_provenance(struct run *run, const struct invocation *invocation,
                              struct error *error) {
    const struct planning *planning = &run->planning;
    provenance_init(&run->provenance, &planning->experiment, invocation->words, planning->settings);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (planning->plan.devices[backend])
            provenance_add_device(&run->provenance, backends[backend].name,
                                  planning->plan.devices[backend]);
    string_list files = {0};
    files_list(&planning->plan.files, &run->arena, &files);
    EACH(file, planning->report_files)
        strings_add_once(
            &run->arena, &files,
            path_tidy(&run->arena, path_join(&run->arena, planning->experiment.folder, *file)));
    return provenance_keep_inputs(&run->provenance, &planning->experiment, files, run->folder,
                                  error) &&
           provenance_write(&run->provenance, run->folder, error);
}

/* A pick that fails when it is measured again makes another case the fastest, so this repeats. */
static bool measure(struct run *run, struct error *error) {
    for (bool has_new_picks = true; has_new_picks && !signal_caught();) {
        if (!supervisor_run(&run->supervisor, error))
            return false;
        index_list picks = report_picks(&run->planning.experiment, &run->results, &run->arena);
        has_new_picks = false;
        EACH(pick, picks) {
            const struct row *row = &run->results.rows.items[*pick];
            if (row->is_picked || signal_caught())
                continue;
            has_new_picks = true;
            if (!journal_add_pick(&run->journal, row->summary.id, error))
                return false;
        }
    }
    return true;
}

static enum exit_status run_plan(struct run *run, const struct invocation *invocation, size_t jobs,
                                 struct error *error) {
    struct planning *planning = &run->planning;
    const char *logs = path_join(&run->arena, run->folder, "logs");
    run->supervisor = (struct supervisor){
        &planning->plan, &planning->survey, &run->journal, &run->provenance, logs, .jobs = jobs};
    const char *scratch = NULL;
    bool ok =
        record_plan(run, error) && record_provenance(run, invocation, error) &&
        folder_create(logs, error) &&
        (planning->plan.scratch = scratch = scratch_create(&run->arena, run->folder, error)) &&
        measure(run, error) && provenance_write(&run->provenance, run->folder, error);
    journal_release(&run->journal);
    results_release(&run->results); /* the report reads the folder */
    enum exit_status status = EXIT_NOTHING_MEASURED;
    if (ok)
        report_write(run->folder, true, &status, error);
    supervisor_release(&run->supervisor); /* last, so that the workers' exits overlap the report */
    if (scratch)
        folder_remove(scratch);
    return status;
}

static enum exit_status run_file(struct invocation *invocation, const char *path, size_t jobs,
                                 struct error *error) {
    struct run run = {0};
    const char *out = invocation_flag(invocation, "--out");
    enum exit_status status = EXIT_BAD_INPUT;
    if (planning_init(&run.planning, invocation, path, error) &&
        planning_find_devices(&run.planning, invocation, false, error) && !signal_caught() &&
        planning_expand(&run.planning, error)) {
        if (out && invocation->operands.count > 1)
            out = path_join(&run.arena, out, run.planning.experiment.name);
        bool existed = out && path_resolve(&run.arena, out);
        run.folder = results_folder_create(&run.arena, out, run.planning.experiment.name, error);
        status = run.folder ? run_plan(&run, invocation, jobs, error)
                 : existed  ? EXIT_BAD_INPUT
                            : EXIT_NOTHING_MEASURED;
    }
    provenance_release(&run.provenance);
    planning_release(&run.planning);
    arena_release(&run.arena);
    return status;
}

static int run(struct invocation *invocation, struct error *error) {
    const struct node *jobs_flag = invocation_node(invocation, "--jobs");
    int64_t jobs = (int64_t)host_core_count();
    if (jobs_flag && !node_integer(&invocation->arena, jobs_flag, 1, 256, &jobs, error))
        return EXIT_BAD_INPUT;
    signals_catch();
    enum exit_status worst = EXIT_ALL_WELL;
    for (size_t i = 0; i < invocation->operands.count && !signal_caught(); i++) {
        struct error own = {0};
        fputs(i ? "\n" : "", stdout);
        enum exit_status status =
            run_file(invocation, invocation->operands.items[i], (size_t)jobs, &own);
        fflush(stdout);
        if (status != EXIT_ALL_WELL && *own.message)
            error_print(&own, stderr);
        worst = status > worst ? status : worst;
    }
    if (signal_caught())
        fputs("Interrupted. What was measured is kept.\n", stderr);
    return signal_caught() ? EXIT_SIGNAL_BASE + signal_caught() : (int)worst;
}

static const struct flag flags[] = {
    {"--out", "DIR", "the results folder, new or empty; by default results/NAME/TIMESTAMP", false},
    PLANNING_FLAGS,
    {"--repetitions", "N", "timed samples of each case in each restart", false},
    {"--restarts", "N", "fresh processes that each case is measured in", false},
    {"--jobs", "N", "the most compilers at once; by default one for each allowed core", false},
    {0},
};

const struct command run_command = {
    "run", "FILE...", 1, SIZE_MAX, "Measure experiments, and write a results folder for each",
    flags, run,
};
