#include "worker/compile/compile.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "backend/api/code_hash.h"
#include "backend/api/dependencies.h"
#include "backend/registry.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "base/version.h"
#include "worker/compile/cache.h"

/* Whether the program's files, seen from `folder`, are those that its key was made from. */
static bool is_unchanged(const struct build *build, const char *folder) {
    uint64_t hash = 0;
    EACH(path, build->program->files) {
        struct text contents = {0};
        struct error unused;
        file_read(path_join(build->arena, folder, *path), &contents, &unused);
        hash = hash_bytes(hash, contents.bytes, contents.length);
        text_release(&contents);
    }
    return hash == build->program->files_hash;
}

/* Gives 0 for a file that cannot be read. Most programs include the same headers, so a file is read
 * again only when it has changed. */
static uint64_t hash_of_file(struct compile_state *state, const char *path) {
    size_t position = hash_index_add(&state->file_index, hash_string(file_stamp(path), path),
                                     state->file_hashes.count);
    if (position == state->file_hashes.count) {
        uint64_t hash;
        struct error unused;
        bool is_read = file_hash(path, &hash, &unused);
        LIST_ADD(NULL, state->file_hashes, is_read ? hash : 0);
    }
    return state->file_hashes.items[position];
}

static bool fetch(struct compile_state *state, const struct build *build, uint64_t key,
                  struct binary *binary) {
    bool is_current = cache_fetch(key, binary);
    EACH(file, binary->dependencies)
        is_current =
            is_current &&
            file->hash ==
                hash_of_file(state, path_join(build->arena, build->program->folder, file->path));
    if (!is_current)
        binary_release(binary);
    return is_current;
}

/* If a file is saved during a compile, the binary may hold its earlier contents. */
static bool was_saved_since(const char *path, struct timespec start) {
    struct stat status = {0};
    stat(path, &status);
    return status.st_ctim.tv_sec != start.tv_sec ? status.st_ctim.tv_sec > start.tv_sec
                                                 : status.st_ctim.tv_nsec > start.tv_nsec;
}

static void store(const struct build *build, uint64_t key, const struct binary *binary,
                  struct timespec start) {
    EACH(file, binary->dependencies)
        if (was_saved_since(path_join(build->arena, build->program->folder, file->path), start))
            return;
    cache_store(key, binary);
}

static bool run_compiler(struct compile_state *state, const struct build *build,
                         struct binary *binary, struct failure *failure) {
    struct compiler *compiler = state->compilers[build->language->id];
    if (build->language->compiler->compile(compiler, build, binary, failure))
        return true;
    if (!build->language->is_interpreted)
        clashes_explain(&state->clashes, compiler, build, failure);
    return false;
}

/* Workers load a library in every restart, so a binary must lead to the run's copy of it. */
static string_list prefer_copies(struct arena *arena, const char *copy, string_list arguments,
                                 bool are_libs) {
    string_list preferred = {0};
    EACH(argument, arguments) {
        bool is_folder = string_starts(*argument, "-L");
        const char *path = *argument + (is_folder ? 2 : 0), *own = path_join(arena, copy, path);
        if (is_folder && *path != '/' && access(own, F_OK) == 0)
            LIST_ADD(arena, preferred, arena_format(arena, "-L%s", own));
        LIST_ADD(arena, preferred, are_libs && file_exists(own) ? own : *argument);
    }
    return preferred;
}

static bool compile_in(struct compile_state *state, struct build build, const char *folder,
                       const char *copy, struct binary *binary, struct failure *failure) {
    struct program program = *build.program;
    program.folder = folder;
    if (copy && dependencies_include_libraries(&program)) {
        program.flags = prefer_copies(build.arena, copy, program.flags, false);
        program.libs = prefer_copies(build.arena, copy, program.libs, true);
    }
    build.program = &program;
    struct error error;
    int home = open(".", O_PATH | O_CLOEXEC);
    bool ok = folder_create(build.temporary, &error) &&
              (chdir(folder) == 0 || error_errno(&error, "cannot enter %s", folder));
    ok = (ok || failure_from(failure, STATUS_COMPILE_ERROR, &error)) &&
         run_compiler(state, &build, binary, failure);
    binary->code_hash = code_hash(&build, binary);
    if (build.language->is_interpreted && program.is_host_code) {
        LIST_ADD(&binary->arena, binary->folders, copy ? copy : folder);
        LIST_ADD(&binary->arena, binary->folders, folder);
    }
    EACH(file, binary->dependencies)
        file->hash = hash_of_file(state, file->path);
    failure->is_fatal |= fchdir(home) != 0;
    close(home);
    folder_remove(build.temporary);
    return ok;
}

/* Compiles in the user's folder, where the compiler can find files that the run has not copied yet.
 * If a file there has changed since the run began, compiles in the run's copy instead. */
static bool compile(struct compile_state *state, const struct build *build, const char *copy,
                    struct binary *binary, struct failure *failure) {
    const char *folders[] = {build->program->folder, copy};
    for (size_t i = 0; i < COUNT_OF(folders) && folders[i]; i++) {
        if (!is_unchanged(build, folders[i]))
            continue;
        bool ok = compile_in(state, *build, folders[i], copy, binary, failure);
        if (is_unchanged(build, folders[i]))
            return ok;
        binary_release(binary);
    }
    return failure_set(failure, STATUS_PENDING,
                       "%s, or a file that it includes, has changed since the run began",
                       build->program->source);
}

static struct compiler *compiler_for(struct compile_state *state, enum language_id language) {
    if (!state->compilers[language])
        state->compilers[language] = languages[language]->compiler->new ();
    return state->compilers[language];
}

/* A compiler's answer cannot be trusted if one of its processes was killed. A new worker must try
 * again, since this one remembers the compiler's answers. */
static bool check_none_killed(unsigned long kills_before, struct failure *failure) {
    if (process_kill_count() == kills_before)
        return true;
    failure_set(failure, STATUS_PENDING, "the compiler was killed, perhaps for want of memory");
    failure->is_fatal = true;
    return false;
}

bool compile_program(struct compile_state *state, const struct request *request,
                     struct arena *arena, struct reply *reply, struct failure *failure) {
    const struct program *program = &request->program;
    const struct language *language = languages[program->language];
    struct compiler *compiler = compiler_for(state, program->language);
    const char *path = program_path(arena, request->scratch, program_key(program));
    struct build build = {&request->device, program, arena_format(arena, "%s.d", path), arena,
                          language};
    uint64_t identity;
    unsigned long kills = process_kill_count();
    if (!language->compiler->identify(compiler, &build, &identity, failure)) {
        check_none_killed(kills, failure);
        return false;
    }
    /* The build id is part of the key, since ksweep adds text to every source. */
    uint64_t key = hash_number(hash_string(identity, request->device.target), program_key(program));
    key = hash_number(key, ksweep_build_id);
    bool is_cacheable = program->uses_caches && !program->has_hidden_inputs &&
                        !language->is_interpreted && !dependencies_include_libraries(program);
    struct binary binary = {0};
    struct error error;
    const char *copy = path_resolve(arena, path_join(arena, request->scratch, BUILD_COPY_LINK));
    struct timespec start_date;
    clock_gettime(CLOCK_REALTIME, &start_date);
    int64_t start = clock_ns();
    /* A test for a clash takes as long as the compile did, and must end before its timeout. */
    state->clashes.deadline_ns = clock_ns_after(request->compile_timeout_s / 3);
    reply->was_cached = is_cacheable && fetch(state, &build, key, &binary);
    bool ok = reply->was_cached || compile(state, &build, copy, &binary, failure);
    ok = check_none_killed(kills, failure) && ok;
    if (ok) {
        reply->measurement.metrics[METRIC_COMPILE_MS] = clock_ms_since(start) - binary.setup_ms;
        reply->compiler = arena_string(arena, binary.compiler);
    }
    if (ok && is_cacheable && !reply->was_cached)
        store(&build, key, &binary, start_date);
    ok = ok && (binary_write(&binary, path, &error) ||
                failure_from(failure, STATUS_COMPILE_ERROR, &error));
    binary_release(&binary);
    return ok;
}

bool compile_prebuild(struct compile_state *state, const struct request *request,
                      struct arena *arena, struct reply *reply, struct failure *failure) {
    enum language_id language = request->program.language;
    const char *path = program_path(arena, request->scratch, program_key(&request->program));
    struct binary binary;
    struct error error;
    bool ok = (binary_read(&binary, path, &error) ||
               failure_from(failure, STATUS_COMPILE_ERROR, &error)) &&
              languages[language]->compiler->prebuild(
                  compiler_for(state, language), &request->device, &binary, &request->launch,
                  &reply->measurement.metrics[METRIC_COMPILE_MS], failure);
    binary_release(&binary);
    return ok;
}

void compile_state_release(struct compile_state *state) {
    for (enum language_id language = 0; language < LANGUAGE_COUNT; language++)
        if (state->compilers[language])
            languages[language]->compiler->free(state->compilers[language]);
    hash_index_release(&state->file_index);
    free(state->file_hashes.items);
    clashes_release(&state->clashes);
    *state = (struct compile_state){0};
}
