#include "run/run.h"

#include <stdlib.h>

#include "analysis/analysis.h"
#include "base/file.h"
#include "results/folder.h"
#include "results/inputs.h"
#include "run/journal_sync.h"
#include "run/state.h"
#include "supervisor/consistency.h"
#include "supervisor/scratch.h"
#include "supervisor/signals.h"

bool run_make_plan(struct run *run, const char *path, const struct run_options *options,
                   struct error *error) {
    return shard_parse(options->shard, &run->shard, error) &&
           load_experiment(&run->loaded, path, options, error) &&
           (!run->shard.count || loaded_refuse_search(&run->loaded, error)) &&
           load_devices(&run->loaded, DEVICES_TO_RUN, error) && !signal_caught();
}

static bool record_selections(struct run *run, bool *has_new, struct error *error) {
    struct results view = run->shard.count ? shard_view(&run->results, &run->arena) : run->results;
    index_list chosen = analysis_rows_to_confirm(&run->loaded.experiment, &view, &run->arena);
    *has_new = false;
    EACH(index, chosen) {
        const struct row *row = &run->results.rows.items[*index];
        if (row->is_selected || row->summary.shard_role != SHARD_ROLE_OWN)
            continue;
        *has_new = true;
        if (!journal_add_selection(&run->journal, row->summary.id, error))
            return false;
    }
    return true;
}

/* A selected case may fail when it is measured again. Another is then selected, so this loops. */
static bool measure(struct run *run, struct error *error) {
    bool ok = true;
    for (bool has_new = true; ok && has_new && !signal_caught();)
        ok = supervisor_run(&run->supervisor, error) &&
             (signal_caught() || record_selections(run, &has_new, error));
    return ok;
}

bool run_start_supervisor(struct run *run, struct run_limits limits, struct error *error) {
    struct loaded_experiment *loaded = &run->loaded;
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
    return folder_create(path_join(&run->arena, run->folder, "logs"), error) &&
           (run->supervisor.scratch = scratch_create(&run->arena, run->folder, error));
}

bool run_stop_supervisor(struct run *run, struct error *error) {
    scratch_remove_linked(run->folder); /* on a full disk this may make room for the report */
    return run_json_write(&run->run_json, run->folder, error);
}

static enum run_ending supervise(struct run *run, struct run_limits limits, struct error *error) {
    const struct loaded_experiment *loaded = &run->loaded;
    struct error later;
    bool ok = run_start_supervisor(run, limits, error) && measure(run, error);
    ok &= run_stop_supervisor(run, ok ? error : &later);
    if (!ok || !loaded->search.mistake)
        return ok ? RUN_ENDED : RUN_FAILED;
    *error = *loaded->search.mistake;
    return RUN_MET_MISTAKE;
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

/* `resume` can go on after any of these steps, since run.json exists only once inputs/ is whole. */
static bool begin(struct run *run, string_list command, struct error *error) {
    const struct loaded_experiment *loaded = &run->loaded;
    run->run_json = run_json_new(&loaded->experiment, command, &loaded->options);
    loaded_describe_devices(loaded, &run->run_json);
    return inputs_folder_create(&run->run_json, &loaded->experiment, loaded->files, run->folder,
                                error) &&
           run_json_write(&run->run_json, run->folder, error) && sync_journal(run, error);
}

enum run_ending run_create_folder(struct run *run, string_list command, struct error *error) {
    bool existed = run->folder && path_resolve(&run->arena, run->folder);
    run->folder =
        results_folder_create(&run->arena, run->folder, run->loaded.experiment.name, error);
    if (!run->folder)
        return existed ? RUN_REFUSED : RUN_NOT_STARTED;
    if (!results_folder_enter(run->folder, &run->journal, &run->results, error))
        return run->journal.is_taken ? RUN_REFUSED : RUN_NOT_STARTED;
    /* Another run may have come and gone since the folder was found empty. */
    if (!results_folder_create(&run->arena, run->folder, NULL, error))
        return RUN_REFUSED;
    return begin(run, command, error) ? RUN_ENDED : RUN_NOT_STARTED;
}

static enum run_ending start(struct run *run, const struct run_request *request,
                             struct error *error) {
    if (!run_make_plan(run, request->path, &request->options, error) ||
        !load_cases(&run->loaded, error))
        return RUN_REFUSED;
    enum run_ending ending = run_create_folder(run, request->command, error);
    return ending == RUN_ENDED ? supervise(run, request->limits, error) : ending;
}

/* Refuses to resume another run than the requested one, as after a typing error in --out. */
static bool check_same_run(const struct run_json *stored, const struct run_request *request,
                           struct arena *arena, struct error *error) {
    struct run_options options = request->options;
    options.settings = settings_anchor(arena, request->path, options.settings);
    return (string_equal(path_name(request->path), path_name(stored->path)) &&
            !run_options_difference(&options, &stored->options) &&
            string_equal(request->options.shard, stored->options.shard) &&
            string_equal(request->options.device, stored->options.device)) ||
           error_set(error, "%s holds a run of another file, or with other options",
                     request->folder);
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

static bool reopen(struct run *run, const struct run_request *request, struct error *error) {
    struct run_json *run_json = &run->run_json;
    if (!run_json_read(run_json, run->folder, error) ||
        (request->path && !check_same_run(run_json, request, &run->arena, error)) ||
        !results_folder_enter(run->folder, &run->journal, &run->results, error))
        return false;
    const char *path = path_join(&run->arena, run->folder, run_json->path);
    if (!inputs_folder_check(run_json, run->folder, error) ||
        !run_make_plan(run, path, &run_json->options, error) || !check_devices(run, error) ||
        !load_cases(&run->loaded, error) ||
        !inputs_folder_check_files(run_json, run->loaded.files, error))
        return false;
    if (request->path && !inputs_folder_check_originals(run_json, &run->loaded.experiment,
                                                        run->loaded.files, request->path, error))
        return error_hint(error,
                          "choose another --out, or finish the old run with 'ksweep resume %s'",
                          run->folder);
    run_json_add_resumption(run_json);
    return sync_journal(run, error);
}

struct run_result run_experiment(const struct run_request *request, struct error *error) {
    struct run *run = memory_new(1, sizeof *run);
    struct run_result result = {RUN_REFUSED, .run = run};
    run->folder = request->folder;
    if (request->path && !(request->may_resume && results_folder_has_begun(run->folder)))
        result.ending = start(run, request, error);
    else if (reopen(run, request, error))
        result.ending = supervise(run, request->limits, error);
    else if (run->journal.stream && ferror(run->journal.stream))
        result.ending = RUN_NOT_STARTED;
    result.folder = run->supervisor.folder;
    result.saw_busy_device =
        LIST_ANY(row, run->results.rows, row->warnings & WARNING_BIT(WARNING_BUSY_DEVICE));
    /* A report reads the folder again, and a large one needs this memory. */
    plan_release(&run->loaded.plan);
    results_release(&run->results);
    memory_give_back();
    return result;
}

void run_release(struct run *run) {
    supervisor_release(&run->supervisor);
    journal_release(&run->journal);
    run_json_release(&run->run_json);
    loaded_release(&run->loaded);
    results_release(&run->results);
    arena_release(&run->arena);
}

void run_result_release(struct run_result *result) {
    run_release(result->run);
    free(result->run);
}
