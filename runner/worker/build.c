#include "worker/build.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/code_hash.h"
#include "backend/mirror.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "worker/cache.h"

/* ksweep's own binary is part of the key, since it adds text to every source. */
static uint64_t cache_key(const struct build *build, uint64_t identity) {
    struct stat self = {0};
    stat("/proc/self/exe", &self);
    uint64_t key =
        hash_number(hash_string(identity, build->device->target), program_key(build->program));
    return hash_number(hash_number(key, (uint64_t)self.st_mtime), (uint64_t)self.st_size);
}

/* A file that was saved since the run began would give a binary that is not what its key says. */
static bool check_unchanged(const struct program *program, struct failure *failure) {
    uint64_t hash = 0;
    EACH(path, program->files) {
        struct text contents = {0};
        struct error unused;
        file_read(*path, &contents, &unused);
        hash = hash_bytes(hash, contents.bytes, contents.length);
        text_release(&contents);
    }
    return hash == program->files_hash ||
           failure_set(failure, STATUS_COMPILE_ERROR,
                       "%s, or a file that it includes, changed during the run", program->source);
}

static bool run_compiler(struct builder *builder, const struct build *build, struct binary *binary,
                         struct failure *failure) {
    enum backend_id backend = build->program->backend;
    struct compiler *compiler = builder->compilers[backend];
    if (backends[backend].driver->compile(compiler, build, binary, failure))
        return true;
    clashes_explain(&builder->clashes, compiler, build, failure);
    return false;
}

static bool compile(struct builder *builder, struct build *build, struct binary *binary,
                    struct failure *failure) {
    const struct program *program = build->program;
    struct error error;
    int home = open(".", O_PATH | O_CLOEXEC);
    bool ok =
        folder_create(build->temporary, &error) &&
        (chdir(program->folder) == 0 || error_errno(&error, "cannot enter %s", program->folder)) &&
        mirror_make(build, &error);
    ok = (ok || failure_set(failure, STATUS_COMPILE_ERROR, "%s", error.message)) &&
         run_compiler(builder, build, binary, failure) && check_unchanged(program, failure);
    binary->code_hash = code_hash(build, binary);
    failure->is_fatal |= fchdir(home) != 0;
    close(home);
    folder_remove(build->temporary);
    return ok;
}

static struct compiler *compiler_for(struct builder *builder, enum backend_id backend) {
    if (!builder->compilers[backend])
        builder->compilers[backend] = backends[backend].driver->compiler_new();
    return builder->compilers[backend];
}

bool builder_build(struct builder *builder, const struct request *request, struct arena *arena,
                   struct reply *reply, struct failure *failure) {
    const struct program *program = &request->program;
    const struct driver *driver = backends[program->backend].driver;
    struct compiler *compiler = compiler_for(builder, program->backend);
    const char *path = program_path(arena, request->scratch, program_key(program));
    struct build build = {&request->device, program, arena_format(arena, "%s.d", path), arena};
    uint64_t identity;
    if (!driver->identify(compiler, &build, &identity, failure))
        return false;
    uint64_t key = cache_key(&build, identity);
    bool is_cacheable = program->uses_caches && !program->has_hidden_inputs;
    struct binary binary = {0};
    struct error error;
    int64_t start = clock_ns();
    /* A test for a clash takes as long as the compile did, and must end before its timeout. */
    builder->clashes.deadline_ns = clock_ns_after(request->compile_timeout_s / 3);
    reply->was_cached = is_cacheable && cache_fetch(key, &binary);
    bool ok = reply->was_cached || compile(builder, &build, &binary, failure);
    if (ok) {
        reply->measurement.facts[FACT_COMPILE_MS] = clock_ms_since(start) - binary.setup_ms;
        reply->compiler = arena_string(arena, binary.compiler);
    }
    if (ok && is_cacheable && !reply->was_cached)
        cache_store(key, &binary);
    ok = ok && (binary_write(&binary, path, &error) ||
                failure_set(failure, STATUS_COMPILE_ERROR, "%s", error.message));
    binary_release(&binary);
    return ok;
}

bool builder_prebuild(struct builder *builder, const struct request *request, struct arena *arena,
                      struct reply *reply, struct failure *failure) {
    enum backend_id backend = request->program.backend;
    const char *path = program_path(arena, request->scratch, program_key(&request->program));
    struct binary binary;
    struct error error;
    bool ok = (binary_read(&binary, path, &error) ||
               failure_set(failure, STATUS_COMPILE_ERROR, "%s", error.message)) &&
              backends[backend].driver->prebuild(
                  compiler_for(builder, backend), &request->device, &binary, &request->launch,
                  &reply->measurement.facts[FACT_COMPILE_MS], failure);
    binary_release(&binary);
    return ok;
}

void builder_release(struct builder *builder) {
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        if (builder->compilers[backend])
            backends[backend].driver->compiler_free(builder->compilers[backend]);
    clashes_release(&builder->clashes);
    *builder = (struct builder){0};
}
