#include "supervisor/reference_cache.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/elf.h"
#include "base/version.h"
#include "job/protocol.h"
#include "worker/compile/cache.h"

/* Larger outputs would push all else out of the cache. Copying is worth it only at this rate. */
static const double MAX_BYTES = 256 << 20, COPIED_BYTES_PER_MS = 1e6;

/* Besides the maths library: what host code may call that reads no data from outside. */
static const char SELF_CONTAINED[] =
    "mem* str* malloc calloc realloc free aligned_alloc posix_memalign qsort qsort_r bsearch abs "
    "labs llabs abort exit getenv *printf *printf_chk puts putchar fputs fputc putc fwrite fopen "
    "fflush fclose stdout stderr sleep usleep nanosleep __mem* __str* __assert_fail __stack_chk_* "
    "__errno_location __tls_get_addr __gmon_start__ __cxa_* __gxx_* _ITM_* _Unwind_* _Zn[wa]* "
    "_Zd[la]* _ZSt*__throw_* _ZGV* __mul?c3 __div?c3 __ubsan_* GOMP_* omp_* __kmpc_*";

static const char SYSTEM_LIBRARIES[] = "libc.so* libm.so* libmvec.so* libgcc_s.so* libstdc++.so* "
                                       "libgomp.so* libomp.so* libpthread.so* ld-linux*";

static bool matches_any(const char *name, string_list patterns) {
    return LIST_ANY(pattern, patterns, fnmatch(*pattern, name, 0) == 0);
}

static bool is_self_contained(const char *name, string_list patterns) {
    Dl_info home;
    void *address = dlsym(RTLD_DEFAULT, name);
    return matches_any(name, patterns) || (address && dladdr(address, &home) &&
                                           string_starts(path_name(home.dli_fname), "libm.so"));
}

/* A library that imports nothing else cannot read a file or ask another library. */
static bool add_host_code(uint64_t *key, const struct binary *binary, struct arena *arena) {
    struct file_view code = {(const unsigned char *)binary->code.bytes, binary->code.length};
    elf_symbol_list symbols = elf_symbols(arena, elf_sections(arena, code));
    string_list patterns = string_split(arena, SELF_CONTAINED, " ");
    string_list needed = {0}, system = string_split(arena, SYSTEM_LIBRARIES, " ");
    elf_dynamic_strings(arena, code, DT_NEEDED, &needed);
    if (LIST_ANY(library, needed, !matches_any(*library, system)))
        return false;
    EACH(symbol, symbols) {
        if (symbol->header.st_shndx != SHN_UNDEF || !*symbol->name)
            continue;
        const char *name = arena_copy(arena, symbol->name, strcspn(symbol->name, "@"));
        if (!is_self_contained(name, patterns))
            return false;
        for (char **variable = environ; string_equal(name, "getenv") && *variable; variable++)
            *key += hash_string(0, *variable);
    }
    return symbols.count > 0;
}

static bool add_program(uint64_t *key, const struct supervisor *supervisor,
                        const struct job_program *entry, struct arena *arena) {
    struct binary binary;
    struct error unused;
    bool ok =
        binary_read(&binary, program_path(arena, supervisor->batch_folders.scratch, entry->key),
                    &unused) &&
        !binary_is_python(&binary) && !entry->program->libs.count;
    const struct device_info *device = entry->device;
    *key =
        hash_string(hash_string(hash_string(*key, device->name), device->driver), device->target);
    *key = hash_bytes(*key, binary.code.bytes, binary.code.length);
    EACH(file, binary.dependencies)
        *key = hash_number(*key, file->hash);
    ok = ok && (!entry->program->is_host_code || add_host_code(key, &binary, arena));
    binary_release(&binary);
    return ok;
}

uint64_t reference_cache_key(const struct supervisor *supervisor, const struct job *job) {
    struct arena arena = {0};
    struct job placeless = *job;
    uint64_t key = ksweep_build_id;
    bool ok = job->output_prefix != NULL;
    placeless.output_prefix = NULL;
    placeless.sampling.timeout_s = 0;
    placeless.buffers.items =
        (void *)arena_copy(&arena, job->buffers.items, job->buffers.count * sizeof(struct buffer));
    EACH(entry, job->programs)
        ok = ok && add_program(&key, supervisor, entry, &arena);
    EACH(buffer, placeless.buffers) {
        uint64_t contents = 0;
        ok = ok && (!buffer->init.file.path ||
                    file_hash(buffer->init.file.path, &contents, &(struct error){0}));
        buffer->init.file.path = arena_format(&arena, "%" PRIx64, contents);
    }
    key = hash_number(key, job_key(&placeless));
    arena_release(&arena);
    return ok ? key : 0;
}

/* What the cache keeps of a result, beside each output. */
struct kept_result {
    double not_finite, run_ms;
};

static bool move_outputs(uint64_t key, const struct job *job, struct kept_result *kept,
                         bool (*move)(uint64_t, const char *, void *, size_t)) {
    struct arena arena = {0};
    bool ok = true;
    EACH(buffer, job->buffers)
        ok = ok && (!role_is_checked(buffer->role) ||
                    move(hash_string(key, buffer->name),
                         arena_format(&arena, "%s%s", job->output_prefix, buffer->name), kept,
                         sizeof *kept));
    arena_release(&arena);
    return ok;
}

bool reference_cache_fetch(uint64_t key, const struct job *job, struct prerequisite *result) {
    struct kept_result kept = {0};
    bool found = key && move_outputs(key, job, &kept, cache_fetch_file) &&
                 kept.run_ms < job->sampling.timeout_s * 1e3;
    *result =
        (struct prerequisite){STATUS_OK, .run_ms = kept.run_ms, .not_finite = kept.not_finite};
    return found;
}

bool reference_cache_store(uint64_t key, const struct job *job, struct prerequisite result) {
    double bytes = 0;
    EACH(buffer, job->buffers)
        bytes += role_is_checked(buffer->role) ? (double)buffer_bytes(buffer) : 0;
    return key && result.status == STATUS_OK && bytes <= MAX_BYTES &&
           bytes < COPIED_BYTES_PER_MS * result.run_ms &&
           move_outputs(key, job, &(struct kept_result){result.not_finite, result.run_ms},
                        cache_store_file);
}
