/* The compiler's sanitizers. Their runtimes must be the first libraries of a process, so the worker
 * starts with them preloaded. */
#include <string.h>

#include "backend/api/sanitizer.h"
#include "backend/cpu/compile.h"
#include "base/file.h"

static const char *find_library(const struct job *job, const char *name, struct arena *arena,
                                struct failure *failure) {
    const char *path = cpu_find_library(job->programs.items[0].program, name, arena);
    if (!path)
        failure_set(failure, STATUS_SKIPPED, "%s is not installed", name);
    return path;
}

static bool set_up_address(const struct job *job, const struct device_info *device,
                           struct arena *arena, struct sanitizer_setup *setup,
                           struct failure *failure) {
    (void)device;
    const char *address = find_library(job, "libasan.so", arena, failure);
    const char *undefined = address ? find_library(job, "libubsan.so", arena, failure) : NULL;
    if (!undefined)
        return false;
    setup->flags =
        string_split(arena, "-g -fsanitize=address,undefined -fno-sanitize-recover=all", " ");
    /* Each step has a library of its own, with the variables of the same source. */
    setup->environment = string_split(arena,
                                      "ASAN_OPTIONS=detect_leaks=0:detect_odr_violation=0:"
                                      "allocator_may_return_null=1:redzone=1024 "
                                      "UBSAN_OPTIONS=print_stacktrace=1",
                                      " ");
    LIST_ADD(arena, setup->environment,
             arena_format(arena, "LD_PRELOAD=%s:%s", address, undefined));
    return true;
}

/* ThreadSanitizer cannot see how GCC's OpenMP runtime orders its threads, and would take each
 * barrier for a race. LLVM's runtime also runs GCC's code, and its Archer reports that order. */
static bool use_archer(const struct job *job, struct arena *arena, struct sanitizer_setup *setup,
                       struct failure *failure) {
    const char *runtime = cpu_find_library(job->programs.items[0].program, "libomp.so.5", arena);
    runtime =
        runtime ? runtime : cpu_find_library(job->programs.items[0].program, "libomp.so", arena);
    const char *archer =
        runtime ? path_join(arena, path_folder(arena, runtime), "libarcher.so") : NULL;
    if (!archer || !file_exists(archer))
        return failure_set(failure, STATUS_SKIPPED,
                           "OpenMP needs LLVM's libomp and libarcher, of the package libomp-dev");
    LIST_ADD(arena, setup->flags, arena_format(arena, "-Wl,%s", runtime));
    LIST_ADD(arena, setup->environment, arena_format(arena, "OMP_TOOL_LIBRARIES=%s", archer));
    LIST_ADD(arena, setup->environment, "OMP_TOOL=enabled");
    LIST_ADD(arena, setup->environment, "ARCHER_OPTIONS=enable=1");
    return true;
}

static bool set_up_thread(const struct job *job, const struct device_info *device,
                          struct arena *arena, struct sanitizer_setup *setup,
                          struct failure *failure) {
    (void)device;
    const char *runtime = find_library(job, "libtsan.so", arena, failure);
    if (!runtime)
        return false;
    setup->flags = string_split(arena, "-g -fsanitize=thread", " ");
    LIST_ADD(arena, setup->environment, arena_format(arena, "LD_PRELOAD=%s", runtime));
    LIST_ADD(arena, setup->environment,
             "TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1:"
             "allocator_may_return_null=1:report_thread_leaks=0:detect_deadlocks=0");
    EACH(entry, job->programs)
        if (cpu_mentions_openmp(entry->program))
            return use_archer(job, arena, setup, failure);
    return true;
}

/* A stack that overflows or memory that runs out may be the sanitizer's own doing. */
static const char *read_address(const struct job *job, const char *output, struct arena *arena) {
    static const char undefined[] = ": runtime error: ", summary[] = "SUMMARY: AddressSanitizer: ";
    static const char *const inconclusive[] = {"stack-overflow", "out-of-memory"};
    const char *report = strstr(output, undefined), *kind = strstr(output, summary);
    if (report) {
        kind = report + strlen(undefined);
        while (report > output && report[-1] != '\n')
            report--;
        return sanitizer_finding(job, arena_copy(arena, kind, strcspn(kind, "\n")), report, arena);
    }
    if (!kind || !(report = strstr(output, "ERROR: AddressSanitizer")))
        return NULL;
    kind += strlen(summary);
    kind = arena_copy(arena, kind, strcspn(kind, " \n"));
    if (strings_find(STRINGS(inconclusive), kind) >= 0)
        return NULL;
    /* "unknown-crash" is the tool's word for an access that is only partly outside. */
    kind = string_equal(kind, "unknown-crash") ? "buffer-overflow" : kind;
    const char *access = strstr(report, "\nREAD of size")    ? " in a read"
                         : strstr(report, "\nWRITE of size") ? " in a write"
                                                             : "";
    return sanitizer_finding(job, arena_format(arena, "%s%s", kind, access), report, arena);
}

static const char *read_thread(const struct job *job, const char *output, struct arena *arena) {
    static const char warning[] = "WARNING: ThreadSanitizer: ";
    const char *report = strstr(output, warning);
    /* A library may bring GCC's OpenMP runtime along, and then no report can be trusted. */
    if (!report || strstr(report, "(libgomp."))
        return NULL;
    report += strlen(warning);
    const char *end = strstr(report, " (");
    return sanitizer_finding(job, arena_copy(arena, report, end ? (size_t)(end - report) : 0),
                             report, arena);
}

const struct sanitizer cpu_address_sanitizer = {
    .name = "-fsanitize=address,undefined",
    .host_bytes_each = 3,
    .set_up = set_up_address,
    .read_finding = read_address,
};

const struct sanitizer cpu_thread_sanitizer = {
    .name = "-fsanitize=thread",
    .needs_threads = true,
    .host_bytes_each = 12,
    .doubtful_report = "(libgomp.",
    .doubt = "it cannot follow GCC's OpenMP runtime, which a library uses",
    .set_up = set_up_thread,
    .read_finding = read_thread,
};
