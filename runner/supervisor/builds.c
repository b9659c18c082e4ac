#include "supervisor/builds.h"

#include <string.h>
#include <unistd.h>

#include "backend/api/binary.h"
#include "base/file.h"
#include "supervisor/stages.h"
#include "worker/compile/compile.h"

/* Without the link, a source that is saved during the run leaves its cases pending. */
void builds_use_inputs(struct supervisor *supervisor) {
    struct arena *arena = &supervisor->arena;
    struct job_folders *folders = &supervisor->batch_folders;
    if (!supervisor->provenance)
        return;
    const char *experiment =
        path_join(arena, supervisor->folder, provenance_experiment(supervisor->provenance));
    folders->inputs = path_resolve(arena, path_folder(arena, experiment));
    if (folders->inputs)
        (void)!symlink(folders->inputs, path_join(arena, folders->scratch, BUILD_COPY_LINK));
}

static void watch(struct supervisor *supervisor, const char *path) {
    struct arena *arena = &supervisor->arena;
    struct watched_files *watched = &supervisor->watched;
    size_t count = watched->seen.count;
    if (hash_index_add(&watched->seen, hash_string(0, path), count) != count)
        return;
    const char *real = path_resolve(arena, path), *folder = path_resolve(arena, supervisor->folder);
    if (real && folder && !string_starts(real, path_join(arena, folder, "inputs/")))
        LIST_ADD(arena, watched->files, (struct watched_file){.path = arena_string(arena, path)});
}

/* Of a setup or reference, only the files that inputs/ needs: it has no times to mix. */
static bool record_binary(struct supervisor *supervisor, const struct binary *binary, bool is_timed,
                          struct arena *arena, struct error *error) {
    const struct experiment *experiment = supervisor->plan->experiment;
    if (is_timed && !provenance_add_tool(supervisor->provenance, binary->tool.name,
                                         binary->tool.identity, error))
        return false;
    EACH(file, binary->dependencies) {
        if (!is_timed && *file->path == '/')
            continue;
        if (!provenance_add_dependency(supervisor->provenance, experiment, supervisor->folder,
                                       file->path, file->hash, error))
            return false;
        if (strstr(path_name(file->path), ".so"))
            watch(supervisor, path_join(arena, supervisor->batch_folders.inputs, file->path));
    }
    return true;
}

/* Setups and references write the files in the scratch folder. */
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
        size_t count = seen->count;
        if (!ok || hash_index_add(seen, hash_number(program->key, is_timed), count) != count ||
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

bool builds_record(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    struct hash_index seen = {0};
    size_t known = provenance_build_size(supervisor->provenance);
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
    return ok && (provenance_build_size(supervisor->provenance) == known ||
                  provenance_write(supervisor->provenance, supervisor->folder, error));
}

bool builds_check_files(const struct supervisor *supervisor, struct error *error) {
    EACH(file, supervisor->watched.files) {
        uint64_t stamp = file_stamp(file->path);
        if ((!stamp || stamp != file->stamp) &&
            !provenance_check_files(supervisor->provenance, (string_list){&file->path, 1, 0},
                                    error))
            return false;
        file->stamp = stamp;
    }
    return true;
}
