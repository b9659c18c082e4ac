/* Compiles OpenCL C. A reloaded binary has lost its signature, so that is read here. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/api/dependencies.h"
#include "backend/api/diagnostic.h"
#include "backend/api/source.h"
#include "backend/opencl/extensions.h"
#include "backend/opencl/opencl.h"
#include "backend/opencl/signature.h"
#include "base/clock.h"
#include "base/hash.h"

struct opencl_compiler {
    struct opencl_context context; /* made for the first program that the cache lacks */
};

static struct compiler *compiler_new(void) {
    return memory_new(1, sizeof(struct opencl_compiler));
}

static void compiler_free(struct compiler *state) {
    struct opencl_compiler *compiler = (struct opencl_compiler *)state;
    free(compiler);
}

static bool identify(struct compiler *state, const struct build *build, uint64_t *identity,
                     struct failure *failure) {
    (void)state, (void)failure;
    *identity =
        hash_string(hash_string(0, build->device->driver), getenv("POCL_EXTRA_BUILD_FLAGS"));
    return true;
}

/* Options are one string, in which PoCL cannot take a folder with a space even in quotes. Such a
 * folder goes by the name of a descriptor. */
static void add_include_folder(struct text *options, const char *folder, index_list *descriptors) {
    int descriptor = strpbrk(folder, " \"'\\") ? open(folder, O_PATH | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        text_format(options, " -I%s", folder);
        return;
    }
    text_format(options, " -I/proc/self/fd/%d", descriptor);
    LIST_ADD(NULL, *descriptors, (size_t)descriptor);
}

/* The options cannot hold a macro with a space either, so it goes before the source. */
static bool is_macro_with_space(const char *flag) {
    return string_starts(flag, "-D") && strpbrk(flag + strcspn(flag, "="), " \t");
}

static void add_macros_with_spaces(const struct program *program, struct text *text) {
    EACH(flag, program->flags) {
        int name_end = (int)strcspn(*flag, "=");
        if (is_macro_with_space(*flag))
            text_format(text, "#define %.*s %s\n", name_end - 2, *flag + 2, *flag + name_end + 1);
    }
}

static cl_int try_building(const struct opencl_context *context, const struct build *build,
                           cl_program handle, bool with_signatures) {
    struct text options = {0};
    index_list descriptors = {0};
    text_add(&options, with_signatures ? "-cl-kernel-arg-info" : "");
    add_include_folder(&options, source_folder(build), &descriptors);
    EACH(flag, build->program->flags) {
        if (string_starts(*flag, "-I") && (*flag)[2])
            add_include_folder(&options, *flag + 2, &descriptors);
        else if (!is_macro_with_space(*flag))
            text_format(&options, " %s", *flag);
    }
    cl_int result =
        context->api.clBuildProgram(handle, 1, &context->device, options.bytes, NULL, NULL);
    EACH(descriptor, descriptors)
        close((int)*descriptor);
    free(descriptors.items);
    text_release(&options);
    return result;
}

static const char *build_log(const struct opencl_context *context, cl_program handle,
                             struct arena *arena) {
    size_t size = 0;
    context->api.clGetProgramBuildInfo(handle, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                       &size);
    char *log = arena_new(arena, size + 1, 1);
    context->api.clGetProgramBuildInfo(handle, context->device, CL_PROGRAM_BUILD_LOG, size, log,
                                       NULL);
    return log;
}

/* NVIDIA's compiler ignores #line, and counts the lines of the whole text. */
static const char *with_source_places(struct arena *arena, const char *log, const char *composed) {
    static const char whole_text[] = "<kernel>:";
    struct text placed = {0};
    for (const char *found; (found = strstr(log, whole_text));) {
        text_add_bytes(&placed, log, (size_t)(found - log));
        unsigned long line = strtoul(found + strlen(whole_text), (char **)&log, 10);
        text_add(&placed, source_place(arena, composed, line));
    }
    text_add(&placed, log);
    return text_finish(&placed, arena);
}

static bool build_program(const struct opencl_context *context, const struct build *build,
                          const char *composed, cl_program handle, struct failure *failure) {
    cl_int result = try_building(context, build, handle, build->program->kernel != NULL);
    /* Asked for signatures, NVIDIA writes broken PTX for a kernel without parameters. */
    if (result != CL_SUCCESS &&
        strstr(build_log(context, handle, build->arena), "Parsing error near '}'"))
        result = try_building(context, build, handle, false);
    if (result == CL_SUCCESS)
        return true;
    const char *log = build_log(context, handle, build->arena);
    if (!log[strspn(log, " \n")])
        return opencl_check(result, "compiling", failure);
    diagnostic_fail(build, with_source_places(build->arena, log, composed), failure);
    if (result == CL_INVALID_BUILD_OPTIONS)
        failure_explain(failure, "; the driver refused an option");
    extensions_explain(context, build->arena, failure);
    return false;
}

static bool read_code(const struct opencl_api *api, cl_program handle, struct binary *binary,
                      struct failure *failure) {
    const char *action = "fetching the binary";
    size_t size = 0;
    if (!opencl_check(
            api->clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL),
            action, failure))
        return false;
    char *code = text_reserve(&binary->code, size);
    bool ok =
        opencl_check(api->clGetProgramInfo(handle, CL_PROGRAM_BINARIES, sizeof code, &code, NULL),
                     action, failure);
    text_truncate(&binary->code, size);
    return ok;
}

/* A build of its own, so that the program that runs is only the user's. If it fails, the sizes stay
 * unknown, and are left to the driver. */
/* Without one, a type of unknown size is a typedef of a number, which the driver checks. */
static bool mentions_struct(const struct build *build) {
    return LIST_ANY(path, build->program->files,
                    strstr(source_text(build->arena, *path), "struct"));
}

static void probe_sizes(const struct opencl_context *context, const struct build *build,
                        const char *source, const char *probes, struct binary *binary) {
    const char *parts[] = {source, probes};
    cl_program handle =
        context->api.clCreateProgramWithSource(context->handle, COUNT_OF(parts), parts, NULL, NULL);
    if (!handle)
        return;
    if (try_building(context, build, handle, false) == CL_SUCCESS)
        signature_read_sizes(&context->api, handle, binary);
    context->api.clReleaseProgram(handle);
}

/* NVIDIA's binary is PTX. Options such as -cl-nv-maxrregcount act when the driver assembles it. */
static const char *load_flags_of(const struct program *program, struct arena *arena) {
    struct text flags = {0};
    bool is_value = false;
    EACH(flag, program->flags) {
        if (string_starts(*flag, "-cl-") || (is_value && **flag != '-'))
            text_add_item(&flags, " ", *flag);
        is_value = string_starts(*flag, "-cl-nv-");
    }
    return text_finish(&flags, arena);
}

static bool compile(struct compiler *state, const struct build *build, struct binary *binary,
                    struct failure *failure) {
    struct opencl_compiler *compiler = (struct opencl_compiler *)state;
    static const char *const files[] = {"backend/api/embedded/tables.h",
                                        "backend/opencl/embedded/tables.cl"};
    const struct program *program = build->program;
    struct opencl_context *context = &compiler->context;
    int64_t start = clock_ns();
    if (!context->handle && !opencl_contexts_init(context, &build->device, 1, failure))
        return false;
    binary->setup_ms = clock_ms_since(start);
    binary->entry = program->kernel;
    binary->load_flags = load_flags_of(program, &binary->arena);
    binary->compiler = build->device->driver;
    source_name_tool(binary, "opencl", "the driver", getenv("POCL_EXTRA_BUILD_FLAGS"));
    struct text text = {0}, size_probes = {0};
    /* A vendor's own cache may look at this text alone, and miss an edited include. */
    text_format(&text, "#define KS_SOURCES 0x%" PRIx64 "\n",
                program->has_hidden_inputs ? (uint64_t)start : program->files_hash);
    add_macros_with_spaces(program, &text);
    source_compose(build, program->tables.count ? STRINGS(files) : (string_list){0}, &text);
    cl_int result = CL_SUCCESS;
    cl_program handle = context->api.clCreateProgramWithSource(
        context->handle, 1, (const char **)&text.bytes, NULL, &result);
    bool ok = opencl_check(result, "compiling", failure) &&
              build_program(context, build, text.bytes, handle, failure) &&
              read_code(&context->api, handle, binary, failure) &&
              (!program->kernel ||
               signature_read(&context->api, build, handle, binary, &size_probes, failure));
    if (ok && size_probes.length && (program->takes_structs || mentions_struct(build)))
        probe_sizes(context, build, text.bytes, size_probes.bytes, binary);
    text_release(&size_probes);
    if (ok)
        dependencies_ask_host(build, &text, "-D__OPENCL_VERSION__=120", binary);
    if (handle)
        context->api.clReleaseProgram(handle);
    text_release(&text);
    return ok;
}

/* A launch with fewer items than this in every dimension gets a build of its own kind. */
enum { MIN_LARGE_GRID = 65535 };

static void name_launch(const struct launch *launch, struct text *name) {
    bool is_small = true;
    for (int i = 0; i < 3; i++)
        is_small &= launch->block[i] * launch->grid[i] < MIN_LARGE_GRID;
    text_format(name, "%zu-%zu-%zu-goffs0%s", launch->block[0], launch->block[1], launch->block[2],
                is_small ? "-smallgrid" : "");
}

/* PoCL reads a setting once, so each build is in a copy of this process. Its threads, which the
 * copy lacks, are idle: a compiler launches nothing. */
static void build_in_copy(const struct opencl_api *api, cl_program handle, const char *name) {
    pid_t copy = fork();
    if (copy == 0) {
        size_t size;
        setenv("POCL_BINARY_SPECIALIZE_WG", name, 1);
        _exit(api->clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    }
    while (copy > 0 && waitpid(copy, NULL, 0) < 0 && errno == EINTR)
        continue;
}

/* PoCL would build all of a program's kernels, wanted or not; and without its cache, in vain. */
static bool is_worthwhile(const struct opencl_api *api, cl_program handle) {
    const char *has_cache = getenv("POCL_KERNEL_CACHE");
    size_t kernels = 0;
    api->clGetProgramInfo(handle, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    return kernels == 1 && (!has_cache || *has_cache == '1');
}

/* PoCL builds a kernel again for each block size, at its first launch. Asked for a program's
 * binary, it also builds the sizes that a setting names, into the cache that a launch looks in. */
static bool prebuild(struct compiler *state, const struct device_info *device,
                     const struct binary *binary, const struct launch *launch, double *spent_ms,
                     struct failure *failure) {
    struct opencl_compiler *compiler = (struct opencl_compiler *)state;
    struct opencl_context *context = &compiler->context;
    if (!context->handle && !opencl_contexts_init(context, &device, 1, failure))
        return false;
    cl_program handle = opencl_program(context, binary, failure);
    if (!handle)
        return false;
    *spent_ms = 0;
    if (is_worthwhile(&context->api, handle)) {
        struct text name = {0};
        int64_t start = clock_ns();
        name_launch(launch, &name);
        build_in_copy(&context->api, handle, name.bytes);
        *spent_ms = clock_ms_since(start);
        text_release(&name);
    }
    context->api.clReleaseProgram(handle);
    return true;
}

const struct compiler_ops opencl_compiler_ops = {.new = compiler_new,
                                                 .free = compiler_free,
                                                 .identify = identify,
                                                 .compile = compile,
                                                 .prebuild = prebuild};
