/* Compiles CUDA C++ to a cubin. NVRTC is tried first, as it is fast; nvcc takes any source. */
#include <math.h>
#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

#include "backend/api/dependencies.h"
#include "backend/api/diagnostic.h"
#include "backend/api/dynlib.h"
#include "backend/api/host_call.h"
#include "backend/api/source.h"
#include "backend/cuda/cubin.h"
#include "backend/cuda/entry.h"
#include "backend/cuda/nvrtc_headers.h"
#include "backend/cuda/options.h"
#include "backend/cuda/toolkit.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/process.h"

/* clang-format off */
#define NVRTC_FUNCTIONS(X) \
    X(nvrtcVersion) X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcAddNameExpression) \
    X(nvrtcCompileProgram) X(nvrtcGetLoweredName) X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) \
    X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs)
/* clang-format on */

struct cuda_compiler {
    struct arena arena;
    struct {
        NVRTC_FUNCTIONS(DYNLIB_MEMBER)
    } nvrtc;
    int major, minor; /* of NVRTC; 0 without it */
    const char *toolkit, *nvcc;
    const char *asked_nvcc, *nvcc_version; /* the last nvcc that was asked, and its answer */
    uint64_t headers_stamp; /* a hash of the toolkit's headers; 0 until a program needs it */
};

static struct compiler *compiler_new(void) {
    static const char *const names[] = {NVRTC_FUNCTIONS(DYNLIB_NAME)};
    struct cuda_compiler *compiler = memory_new(1, sizeof *compiler);
    if (toolkit_load(TOOLKIT_NVRTC, STRINGS(names), &compiler->nvrtc))
        compiler->nvrtc.nvrtcVersion(&compiler->major, &compiler->minor);
    compiler->toolkit = toolkit_folder(&compiler->arena);
    compiler->nvcc = toolkit_program(&compiler->arena, "nvcc");
    return (struct compiler *)compiler;
}

static void compiler_free(struct compiler *state) {
    struct cuda_compiler *compiler = (struct cuda_compiler *)state;
    arena_release(&compiler->arena);
    free(compiler);
}

static bool is_cubin(const struct program *program) {
    return string_equal(path_extension(program->source), ".cubin");
}

static bool may_use_nvrtc(const struct cuda_compiler *compiler, const struct program *program) {
    return compiler->major && program->language == LANGUAGE_CUDA && !program->is_host_code &&
           !string_ends(program->compiler, "nvcc");
}

static const char *nvcc_for(const struct cuda_compiler *compiler, const struct build *build) {
    const char *name = build->program->compiler;
    if (strchr(name, '/'))
        return process_find(build->arena, name);
    bool needs_nvcc = build->program->is_host_code || build->language->is_compiled;
    return string_equal(name, "nvrtc") && !needs_nvcc ? NULL : compiler->nvcc;
}

/* What the environment adds to nvcc's command line. */
static const char *nvcc_settings(struct arena *arena) {
    static const char *const names[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"};
    struct text settings = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (getenv(names[i]))
            text_add_item(&settings, " ", getenv(names[i]));
    return text_finish(&settings, arena);
}

/* A sum, since a folder lists its entries in any order. */
static uint64_t stamp_tree(const char *path, int depth) {
    struct arena arena = {0};
    uint64_t sum = source_hash_tool(hash_string(0, path_name(path)), path);
    string_list names = depth && !file_exists(path) ? folder_list(&arena, path) : (string_list){0};
    EACH(name, names)
        sum += stamp_tree(path_join(&arena, path, *name), depth - 1);
    arena_release(&arena);
    return sum;
}

static bool may_include(const struct build *build) {
    const struct program *program = build->program;
    if (program->files.count != 1)
        return !program->is_embedded;
    bool found =
        strstr(source_text(build->arena, path_join(build->arena, program->folder, program->source)),
               "include");
    EACH(flag, program->flags)
        found = found || strstr(*flag, "include");
    return found;
}

/* NVRTC cannot tell which of the toolkit's headers it read, and users put their own among them. */
static uint64_t stamp_headers(struct cuda_compiler *compiler, const struct build *build) {
    enum { MAX_DEPTH = 10 };
    if (!compiler->toolkit || !may_use_nvrtc(compiler, build->program) || !may_include(build))
        return 0;
    if (!compiler->headers_stamp)
        compiler->headers_stamp =
            stamp_tree(path_join(build->arena, compiler->toolkit, "include"), MAX_DEPTH);
    return compiler->headers_stamp;
}

/* NVRTC's list stands for the toolkit's nvcc too. An nvcc that is named by its path may be newer.
 */
static bool check_target(const struct cuda_compiler *compiler, const struct build *build,
                         struct failure *failure) {
    int count = 0;
    if (!compiler->major || build->device->backend != BACKEND_CUDA || is_cubin(build->program) ||
        strchr(build->program->compiler, '/') || options_name_target(build->program) ||
        compiler->nvrtc.nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS)
        return true;
    int *architectures = arena_new(build->arena, (size_t)count, sizeof *architectures);
    compiler->nvrtc.nvrtcGetSupportedArchs(architectures);
    for (int i = 0; i < count; i++)
        if (architectures[i] == strtol(build->device->target + strlen("sm_"), NULL, 10))
            return true;
    return failure_set(failure, STATUS_SKIPPED,
                       "CUDA %d.%d cannot compile for %s; set CUDA_HOME to a toolkit that can",
                       compiler->major, compiler->minor, build->device->target);
}

static bool identify(struct compiler *state, const struct build *build, uint64_t *identity,
                     struct failure *failure) {
    struct cuda_compiler *compiler = (struct cuda_compiler *)state;
    const char *nvcc = nvcc_for(compiler, build);
    *identity =
        source_hash_tool(hash_number((uint64_t)compiler->major, (uint64_t)compiler->minor), nvcc);
    *identity = hash_string(*identity, nvcc_settings(build->arena));
    *identity = hash_number(*identity, stamp_headers(compiler, build));
    *identity = source_hash_tool(*identity, process_find(build->arena, "gcc")); /* nvcc runs it */
    if (compiler->toolkit) /* NVRTC's version leaves out the update; its header's date has it */
        *identity = source_hash_tool(*identity,
                                     path_join(build->arena, compiler->toolkit, "include/nvrtc.h"));
    if (!check_target(compiler, build, failure))
        return false;
    return nvcc || may_use_nvrtc(compiler, build->program) || is_cubin(build->program) ||
           failure_set(failure, STATUS_SKIPPED,
                       "the compiler '%s' needs the CUDA Toolkit, which is not installed",
                       build->program->compiler);
}

/* Only the assembler tells of spills, and only when it is verbose. */
static const char *const VERBOSE = "--ptxas-options=-v";

static double spills_in(struct arena *arena, const char *log, const char *entry) {
    static const char before[] = " bytes stack frame, ";
    const char *found = strstr(log, arena_format(arena, "Function properties for %s\n", entry));
    found = found ? strstr(found, before) : NULL;
    return found ? strtod(found + strlen(before), NULL) : NAN;
}

static string_list with_nvrtc_options(const struct cuda_compiler *compiler,
                                      const struct build *build, string_list options) {
    LIST_ADD(build->arena, options, VERBOSE);
    if (compiler->toolkit) {
        LIST_ADD(build->arena, options,
                 arena_format(build->arena, "-I%s/include", compiler->toolkit));
        LIST_ADD(build->arena, options,
                 arena_format(build->arena, "-I%s/include/cccl", compiler->toolkit));
    }
    /* Before CUDA 12, NVRTC's own default is older than C++11. */
    if (compiler->major < 12 &&
        !LIST_ANY(flag, options, string_starts(*flag, "-std") || string_starts(*flag, "--std")))
        LIST_ADD(build->arena, options, "-std=c++17");
    /* NVRTC's own cache would start the driver in every compiler process. */
    if (compiler->major * 100 + compiler->minor >= 1209)
        LIST_ADD(build->arena, options, "--no-cache");
    return options;
}

static bool take_nvrtc_output(const struct cuda_compiler *compiler, nvrtcProgram handle,
                              const char *name, struct binary *binary) {
    size_t size = 0;
    const char *entry = "", *signature = NULL;
    struct failure unused;
    if (compiler->nvrtc.nvrtcGetCUBINSize(handle, &size) != NVRTC_SUCCESS || !size ||
        compiler->nvrtc.nvrtcGetCUBIN(handle, text_reserve(&binary->code, size)) != NVRTC_SUCCESS ||
        (name && compiler->nvrtc.nvrtcGetLoweredName(handle, name, &entry) != NVRTC_SUCCESS))
        return false;
    if (name && (compiler->nvrtc.nvrtcGetLoweredName(handle, ENTRY_SIGNATURE, &signature) !=
                     NVRTC_SUCCESS ||
                 !entry_read_signature(signature, binary, &unused)))
        return false;
    text_truncate(&binary->code, size);
    binary->entry = arena_string(&binary->arena, entry);
    binary->compiler =
        arena_format(&binary->arena, "NVRTC %d.%d", compiler->major, compiler->minor);
    source_name_tool(binary, "nvrtc", binary->compiler, NULL);
    return true;
}

/* nvcc would find a kernel too large as well. */
static bool falls_back_to_nvcc(const struct cuda_compiler *compiler, const struct build *build,
                               const struct failure *failure) {
    return nvcc_for(compiler, build) && failure->status != STATUS_INVALID;
}

static bool compile_with_nvrtc(const struct cuda_compiler *compiler, const struct build *build,
                               const struct text *text, struct binary *binary,
                               struct failure *failure) {
    const char *name = build->program->kernel;
    string_list options = {0};
    options_add(build, false, &options);
    struct nvrtc_headers headers = nvrtc_headers_for(build, options, text->bytes);
    options = with_nvrtc_options(compiler, build, options);
    /* NVRTC looks for an include beside this file before anywhere else. */
    const char *file = path_join(build->arena, source_folder(build), "ksweep.cu");
    nvrtcProgram handle;
    if (compiler->nvrtc.nvrtcCreateProgram(&handle, headers.source, file, (int)headers.names.count,
                                           headers.texts.items,
                                           headers.names.items) != NVRTC_SUCCESS)
        return diagnostic_fail(build, "NVRTC did not start", failure);
    bool ok = (!name || (compiler->nvrtc.nvrtcAddNameExpression(handle, name) == NVRTC_SUCCESS &&
                         compiler->nvrtc.nvrtcAddNameExpression(handle, ENTRY_SIGNATURE) ==
                             NVRTC_SUCCESS)) &&
              compiler->nvrtc.nvrtcCompileProgram(handle, (int)options.count, options.items) ==
                  NVRTC_SUCCESS &&
              take_nvrtc_output(compiler, handle, name, binary);
    size_t size = 0;
    compiler->nvrtc.nvrtcGetProgramLogSize(handle, &size);
    char *log = arena_new(build->arena, size + 1, 1);
    compiler->nvrtc.nvrtcGetProgramLog(handle, log);
    if (ok) {
        binary->spilled_bytes = spills_in(build->arena, log, binary->entry);
        dependencies_ask_host(build, text, "-D__CUDACC__", binary);
    } else {
        const char *messages =
            *log ? log : "no machine code came out; -arch takes sm_NN, not compute_NN";
        diagnostic_read(build, messages, failure);
        if (!falls_back_to_nvcc(compiler, build, failure)) /* else nvcc's log replaces this one */
            diagnostic_fail(build, messages, failure);
    }
    compiler->nvrtc.nvrtcDestroyProgram(&handle);
    return ok;
}

/* nvcc has the host's compiler preprocess the source. */
static const char *const LIST_DEPENDENCIES = "-Xcompiler=" DEPENDENCY_FLAGS;

static void name_nvcc(struct cuda_compiler *compiler, const struct build *build,
                      struct binary *binary) {
    static const char release[] = "Cuda compilation tools, ";
    const char *nvcc = nvcc_for(compiler, build);
    if (!string_equal(compiler->asked_nvcc, nvcc)) {
        const char *const command[] = {nvcc, "--version"};
        struct text text = {0};
        process_run(STRINGS(command), NULL, &text);
        const char *version = strstr(text_finish(&text, build->arena), release);
        version = version ? version + strlen(release) : "";
        compiler->asked_nvcc = arena_string(&compiler->arena, nvcc);
        compiler->nvcc_version =
            arena_format(&compiler->arena, "nvcc %.*s", (int)strcspn(version, "\n"), version);
    }
    binary->compiler = arena_string(&binary->arena, compiler->nvcc_version);
    const char *chosen = build->program->compiler;
    source_name_tool(binary, strchr(chosen, '/') ? chosen : "nvcc", binary->compiler,
                     nvcc_settings(build->arena));
}

/* `input` is CUDA C++ or PTX. Returns nvcc's messages, or NULL if it fails. */
static const char *run_nvcc(struct cuda_compiler *compiler, const struct build *build,
                            const char *input, struct binary *binary, struct failure *failure) {
    struct arena *arena = build->arena;
    const char *cubin = path_join(arena, build->temporary, "kernel.cubin");
    const char *words[] = {nvcc_for(compiler, build), "-cubin", input, "-o", cubin, VERBOSE,
                           LIST_DEPENDENCIES,         "--keep"};
    string_list command = {0};
    LIST_ADD_ALL(arena, command, STRINGS(words));
    options_add(build, true, &command);
    strings_format(arena, &command, "--keep-dir=%s",
                   build->temporary); /* after any of the user's */
    const char *log = source_run(build, command, failure);
    if (!log || !source_read_code(cubin, binary, failure))
        return NULL;
    dependencies_read(build, log, binary);
    name_nvcc(compiler, build, binary);
    return log;
}

static bool compile_with_nvcc(struct cuda_compiler *compiler, const struct build *build,
                              const struct text *text, struct binary *binary,
                              struct failure *failure) {
    const char *source = path_join(build->arena, build->temporary, "kernel.cu");
    const char *log = source_write(source, text, failure)
                          ? run_nvcc(compiler, build, source, binary, failure)
                          : NULL;
    binary->entry = "";
    if (!log || (build->program->kernel && !entry_read_from_nvcc(build, binary, failure)))
        return false;
    binary->spilled_bytes = spills_in(build->arena, log, binary->entry);
    return true;
}

/* Assembles PTX, or takes a cubin as it is. */
static bool take_device_code(struct compiler *state, const struct build *build,
                             struct binary *binary, struct failure *failure) {
    const struct program *program = build->program;
    const char *log = "";
    if (is_cubin(program)) {
        binary->compiler = "none: the source is a cubin";
        source_name_tool(binary, "cubin", binary->compiler, NULL);
        if (!source_read_code(program->source, binary, failure))
            return false;
    } else {
        struct text text = {0};
        const char *copy = path_join(build->arena, build->temporary, path_name(program->source));
        text_add(&text, source_text(build->arena, program->source));
        log = source_write(copy, &text, failure)
                  ? run_nvcc((struct cuda_compiler *)state, build, copy, binary, failure)
                  : NULL;
        text_release(&text);
    }
    if (!log || !entry_read_from_cubin(build, binary, failure))
        return false;
    binary->spilled_bytes = spills_in(build->arena, log, binary->entry);
    return true;
}

/* The library's copy of the CUDA runtime finds the primary context, which is the worker's. */
static bool compile_host_code(struct cuda_compiler *compiler, const struct build *build,
                              struct binary *binary, struct failure *failure) {
    struct arena *arena = build->arena;
    const char *search = "-Xlinker=-rpath=", *nvcc = nvcc_for(compiler, build);
    const char *source = path_join(arena, build->temporary, "call.cu"),
               *library = path_join(arena, build->temporary, "call.so");
    const char *words[] = {nvcc, "-shared", "-Xcompiler=-fPIC,-O3", "-Xlinker=-Bsymbolic", source,
                           "-o", library};
    string_list command = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        LIST_ADD(arena, command, words[i]);
    options_add(build, true, &command);
    LIST_ADD(arena, command, LIST_DEPENDENCIES);
    if (dependencies_include_libraries(build->program))
        LIST_ADD(arena, command, "-Xlinker=--trace");
    call_add_libraries(build, search, &command);
    if (compiler->toolkit)
        LIST_ADD(arena, command, arena_format(arena, "%s%s/lib64", search, compiler->toolkit));
    struct text text = {0};
    source_compose(build, call_cpp_headers(), &text);
    call_add_cpp_entry(build->program->kernel, &text);
    bool ok = source_write(source, &text, failure) &&
              source_build(build, command, binary, failure) &&
              source_read_code(library, binary, failure) && binary_find_signature(binary, failure);
    binary->entry = CALL_ENTRY;
    name_nvcc(compiler, build, binary);
    text_release(&text);
    return ok;
}

static bool compile_kernel(struct cuda_compiler *compiler, const struct build *build,
                           bool uses_nvcc, struct binary *binary, struct failure *failure) {
    static const char *const files[] = {"backend/api/embedded/signature.hpp",
                                        "backend/api/embedded/tables.h",
                                        "backend/cuda/embedded/tables.cuh"};
    string_list headers = STRINGS(files);
    headers.count = build->program->tables.count ? headers.count : 1;
    struct text text = {0};
    source_compose(build, headers, &text);
    entry_add_probe(build->program, uses_nvcc, &text);
    bool ok = uses_nvcc ? compile_with_nvcc(compiler, build, &text, binary, failure)
                        : compile_with_nvrtc(compiler, build, &text, binary, failure);
    text_release(&text);
    return ok;
}

static bool compile_with_either(struct cuda_compiler *compiler, const struct build *build,
                                struct binary *binary, struct failure *failure) {
    if (may_use_nvrtc(compiler, build->program)) {
        if (compile_kernel(compiler, build, false, binary, failure))
            return true;
        if (!falls_back_to_nvcc(compiler, build, failure))
            return false;
    }
    return compile_kernel(compiler, build, true, binary, failure);
}

/* The default target of Hopper also lifts the limit on static shared memory. A kernel that needs it
 * only for that would not build in its author's program, so it is held to the plain target. */
static bool fits_plain_target(struct cuda_compiler *compiler, const struct build *build,
                              const struct binary *binary, struct failure *failure) {
    enum { PLAIN_SHARED_BYTES = 48 << 10 };
    struct cubin cubin = cubin_read(build->arena, binary);
    if (cubin_kernel(build->arena, &cubin, binary->entry).shared_bytes <= PLAIN_SHARED_BYTES ||
        options_name_target(build->program))
        return true;
    const char *const flags[] = {arena_format(build->arena, "-arch=%s", build->device->target)};
    struct program program = program_with_flags(build->program, STRINGS(flags), build->arena);
    struct build plain = *build;
    struct binary unused = {0};
    plain.program = &program;
    bool fits = compile_with_either(compiler, &plain, &unused, failure) ||
                failure->status != STATUS_INVALID;
    binary_release(&unused);
    if (!fits)
        failure_explain(failure, "; the flag -arch=%s allows more", options_default_target(build));
    return fits;
}

static bool compile(struct compiler *state, const struct build *build, struct binary *binary,
                    struct failure *failure) {
    struct cuda_compiler *compiler = (struct cuda_compiler *)state;
    if (build->program->is_host_code)
        return compile_host_code(compiler, build, binary, failure);
    return compile_with_either(compiler, build, binary, failure) &&
           fits_plain_target(compiler, build, binary, failure);
}

const struct compiler_ops cuda_compiler_ops = {
    .new = compiler_new, .free = compiler_free, .identify = identify, .compile = compile};
const struct compiler_ops cuda_device_code_ops = {
    .new = compiler_new, .free = compiler_free, .identify = identify, .compile = take_device_code};
