#include "supervisor/consistency.h"

#include <string.h>

#include "backend/api/binary.h"
#include "base/file.h"
#include "results/inputs.h"
#include "supervisor/compile_queue.h"
#include "supervisor/prerequisites.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

static void watch(struct supervisor *supervisor, const char *path) {
    struct arena *arena = &supervisor->arena;
    if (!hash_index_insert(&supervisor->watched_paths, hash_string(0, path)))
        return;
    const char *real = path_resolve(arena, path), *folder = path_resolve(arena, supervisor->folder);
    if (real && folder && !string_starts(real, path_join(arena, folder, "inputs/")))
        LIST_ADD(arena, supervisor->watched_files,
                 (struct watched_file){.path = arena_string(arena, path)});
}

/* A setup or reference has no times to mix, so only the files that inputs/ needs are recorded. */
static bool record_binary(struct supervisor *supervisor, const struct binary *binary, bool is_timed,
                          struct arena *arena, struct error *error) {
    const struct experiment *experiment = supervisor->plan->experiment;
    if (is_timed &&
        !run_json_add_tool(supervisor->run_json, binary->tool.name, binary->tool.identity, error))
        return false;
    EACH(file, binary->dependencies) {
        if (!is_timed && *file->path == '/')
            continue;
        if (!inputs_folder_add_dependency(supervisor->run_json, experiment, supervisor->folder,
                                          file->path, file->hash, arena, error))
            return false;
        if (strstr(path_name(file->path), ".so"))
            watch(supervisor, path_join(arena, supervisor->batch_folders.inputs, file->path));
    }
    return true;
}

/* Files in the scratch folder are not watched, since setups and references write them. */
static void watch_data(struct supervisor *supervisor, const char *path) {
    if (path && !string_starts(path, supervisor->batch_folders.scratch))
        watch(supervisor, path);
}

static bool record_job(struct supervisor *supervisor, const struct job *job, bool is_timed,
                       struct hash_index *seen, struct arena *arena, struct error *error) {
    bool ok = true;
    EACH(buffer, job->buffers) {
        watch_data(supervisor, buffer->init.file.path);
        watch_data(supervisor, buffer->expected.path);
    }
    EACH(program, job->programs) {
        if (!ok || !hash_index_insert(seen, hash_number(program->key, is_timed)) ||
            prerequisite_find(supervisor, program->key)->status != STATUS_OK)
            continue;
        struct binary binary;
        ok = binary_read(&binary,
                         program_path(arena, supervisor->batch_folders.scratch, program->key),
                         error) &&
             record_binary(supervisor, &binary, is_timed, arena, error);
        binary_release(&binary);
    }
    return ok;
}

bool consistency_record_builds(struct supervisor *supervisor, const struct batch *batch,
                               struct error *error) {
    struct hash_index seen = {0};
    bool ok = true;
    EACH(row, batch->rows) {
        struct arena arena = {0};
        struct case_jobs jobs;
        ok = ok && plan_jobs(supervisor->plan, *row, (struct draw){0}, supervisor->batch_folders,
                             &arena, &jobs, error);
        for (enum scope scope = 0; ok && scope < SCOPE_COUNT; scope++)
            ok = !jobs.of[scope] ||
                 record_job(supervisor, jobs.of[scope], scope == SCOPE_CASE, &seen, &arena, error);
        arena_release(&arena);
    }
    hash_index_release(&seen);
    return ok;
}

static bool check_watched_files(const struct supervisor *supervisor, struct error *error) {
    EACH(file, supervisor->watched_files) {
        uint64_t stamp = file_stamp(file->path);
        if ((!stamp || stamp != file->stamp) &&
            !inputs_folder_check_files(supervisor->run_json, (string_list){&file->path, 1, 0},
                                       error))
            return false;
        file->stamp = stamp;
    }
    return true;
}

/* Compiles the case as the run would, but notes its compilers in `here`. */
static bool compile_again(struct supervisor *supervisor, size_t row, struct run_json *here,
                          struct error *error) {
    struct batch batch = {.restart = 1, .rows = {&row, 1, 1}};
    const struct planned_case *planned = &supervisor->plan->cases.items[row];
    struct run_json *stored = supervisor->run_json;
    if (!workers_begin_batch(supervisor, &batch, error))
        return false;
    device_lock_take(supervisor, &batch,
                     supervisor->batch_devices.devices[target_backend(planned->target)], true);
    supervisor->run_json = here;
    bool ok = signal_caught() || compile_batch(supervisor, &batch, error);
    supervisor->run_json = stored;
    return ok;
}

static bool check_compiler(struct supervisor *supervisor, const struct row *row,
                           struct error *error) {
    struct arena *arena = &supervisor->arena;
    const char *backend = row->summary.parameters[PARAMETER_BACKEND].word;
    struct run_json here = run_json_empty();
    string_list before = run_json_compilers(supervisor->run_json, backend, arena);
    size_t index = (size_t)(row - supervisor->journal->results->rows.items);
    bool ok = !before.count || compile_again(supervisor, index, &here, error);
    string_list now = run_json_compilers(&here, backend, arena);
    EACH(name, now)
        if (ok && strings_find(before, *name) < 0)
            ok = error_set(error, "the run began with the compiler '%s', and would go on with '%s'",
                           strings_join(arena, before, "' and '"), *name);
    run_json_release(&here);
    return ok;
}

/* A hash that is equal for rows of one variant and device that agree on the parameter `name`. */
static uint64_t variant_group(const struct results *results, const struct row *row,
                              const char *name) {
    uint64_t variant = value_hash(0, row->summary.parameters[PARAMETER_VARIANT]);
    return results_group(results, row, variant, name);
}

bool consistency_check_compilers(struct supervisor *supervisor, struct error *error) {
    const struct results *results = supervisor->journal->results;
    struct hash_index checked = {0};
    bool ok = true;
    EACH(row, results->rows)
        if (ok && status_has_times(row->status) &&
            hash_index_insert(&checked, variant_group(results, row, "compiler")))
            ok = check_compiler(supervisor, row, error);
    hash_index_release(&checked);
    return ok;
}

void consistency_recall_timers(struct supervisor *supervisor) {
    const struct results *results = supervisor->journal->results;
    EACH(row, results->rows)
        if (row->timer != TIMER_AUTO)
            hash_index_add(&supervisor->earlier_timers, variant_group(results, row, "timer"),
                           row->timer);
}

bool consistency_check_measurement(const struct supervisor *supervisor, const struct row *row,
                                   const struct measurement *measurement, struct error *error) {
    enum status status = measurement->status;
    if (status == STATUS_PENDING)
        return error_set(error, "case %s is left pending: %s", case_name(row->summary.id).text,
                         measurement->reason);
    if (!check_watched_files(supervisor, error))
        return false;
    size_t timer;
    if (!hash_index_find(&supervisor->earlier_timers,
                         variant_group(supervisor->journal->results, row, "timer"), &timer))
        return true;
    timer = row->restarts.count ? row->timer : timer;
    /* A group shares one timer, except that cases which call the host use its clock. */
    bool is_comparable =
        row->restarts.count || (timer != TIMER_HOST && measurement->timer != TIMER_HOST);
    if (status_has_times(status) && is_comparable && measurement->timer != timer)
        return error_set(error, "the run began with the timer '%s', and would go on with '%s'",
                         timer_names[timer], timer_names[measurement->timer]);
    return !status_prevents_launch(status) || !row->restarts.count || measurement->is_transient ||
           error_set(error, "case %s ran before, and cannot run here: %s",
                     case_name(row->summary.id).text, measurement->reason);
}
