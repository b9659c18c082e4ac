/* OpenCL C to the device's binary. A reloaded binary has lost its signature, so that is read here.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/api/dependencies.h"
#include "backend/api/diagnostic.h"
#include "backend/api/source.h"
#include "backend/opencl/extensions.h"
#include "backend/opencl/opencl.h"
#include "backend/opencl/ptx.h"
#include "base/clock.h"
#include "base/hash.h"

struct compiler *opencl_compiler_new(void) {
    return memory_new(1, sizeof(struct compiler));
}

void opencl_compiler_free(struct compiler *compiler) {
    free(compiler);
}

bool opencl_identify(struct compiler *compiler, const struct build *build, uint64_t *identity,
                     struct failure *failure) {
    (void)compiler, (void)failure;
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

/* Nor can they hold such a macro, which goes before the source instead. */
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

static bool build_program(const struct opencl_context *context, const struct build *build,
                          cl_program handle, struct failure *failure) {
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
    diagnostic_fail(build, log, failure);
    extensions_explain(context, build->arena, failure);
    return false;
}

static struct parameter read_parameter(const struct opencl_api *api, cl_kernel kernel,
                                       cl_uint position, struct arena *arena) {
    cl_kernel_arg_address_qualifier space = 0;
    char type_name[256] = "", name[256] = "";
    api->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                            NULL);
    api->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_NAME, sizeof type_name, type_name,
                            NULL);
    api->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    struct parameter parameter = {PARAMETER_UNKNOWN, 0, arena_string(arena, name)};
    enum dtype type;
    if (string_starts(name, "ks_source_"))
        parameter = (struct parameter){PARAMETER_SHARED, 0, parameter.name + strlen("ks_source_")};
    else if (string_starts(type_name, "image"))
        parameter.kind =
            string_starts(type_name, "image1d_buffer") ? PARAMETER_TEXTURE : PARAMETER_OTHER;
    else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        parameter.kind = PARAMETER_LOCAL;
    else if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        parameter.kind = PARAMETER_CONSTANT;
    else if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL)
        parameter.kind = string_equal(type_name, "float*")    ? PARAMETER_FLOAT_POINTER
                         : string_equal(type_name, "double*") ? PARAMETER_DOUBLE_POINTER
                                                              : PARAMETER_POINTER;
    else if (dtype_named(type_name, &type))
        parameter = (struct parameter){dtypes[type].is_real ? PARAMETER_REAL : PARAMETER_INTEGER,
                                       dtypes[type].size, parameter.name};
    return parameter;
}

/* PoCL keeps these beside its machine code. */
static uint64_t hash_launch_needs(const struct opencl_api *api, cl_kernel kernel) {
    cl_ulong local_bytes = 0;
    size_t block[3] = {0};
    api->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                  &local_bytes, NULL);
    api->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof block,
                                  block, NULL);
    return hash_bytes(local_bytes, block, sizeof block);
}

static bool read_signature(const struct opencl_api *api, const struct build *build,
                           cl_program handle, struct binary *binary, struct failure *failure) {
    cl_int result;
    cl_uint count = 0;
    cl_kernel kernel = api->clCreateKernel(handle, build->program->kernel, &result);
    if (result != CL_SUCCESS)
        return source_lacks_kernel(build, failure);
    api->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint position = 0; position < count; position++) {
        struct parameter parameter = read_parameter(api, kernel, position, &binary->arena);
        position += parameter.kind == PARAMETER_SHARED; /* the local array that goes with it */
        LIST_ADD(&binary->arena, binary->parameters, parameter);
    }
    binary->code_hash = hash_launch_needs(api, kernel);
    api->clReleaseKernel(kernel);
    if (!count || *binary->parameters.items[0].name)
        return true;
    /* Without names, the two parameters of a table in shared memory cannot be told from others. */
    bool needs_names = false;
    EACH(table, build->program->tables)
        needs_names |= table->placement == PLACEMENT_SHARED;
    return (!needs_names && ptx_read_signature(binary)) ||
           failure_set(failure, STATUS_COMPILE_ERROR,
                       "the driver gives no signature for '%s'; move any kernel without parameters "
                       "to a file of its own",
                       build->program->kernel);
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

bool opencl_compile(struct compiler *compiler, const struct build *build, struct binary *binary,
                    struct failure *failure) {
    static const char *const files[] = {"backend/api/embedded/tables.h",
                                        "backend/opencl/embedded/tables.cl"};
    const struct program *program = build->program;
    struct opencl_context *context = &compiler->context;
    int64_t start = clock_ns();
    if (!context->handle && !opencl_context_init(context, build->device->index, failure))
        return false;
    binary->setup_ms = clock_ms_since(start);
    binary->entry = program->kernel;
    binary->compiler = build->device->driver;
    source_name_tool(binary, "opencl", "the driver", getenv("POCL_EXTRA_BUILD_FLAGS"));
    struct text text = {0};
    /* A vendor's own cache may look at this text alone, and miss an edited include. */
    text_format(&text, "#define KS_SOURCES 0x%" PRIx64 "\n",
                program->has_hidden_inputs ? (uint64_t)start : program->files_hash);
    add_macros_with_spaces(program, &text);
    cl_program handle = NULL;
    cl_int result = CL_SUCCESS;
    bool ok = source_compose(build, program->tables.count ? STRINGS(files) : (string_list){0},
                             &text, failure);
    if (ok)
        handle = context->api.clCreateProgramWithSource(context->handle, 1,
                                                        (const char **)&text.bytes, NULL, &result);
    ok = ok && opencl_check(result, "compiling", failure) &&
         build_program(context, build, handle, failure) &&
         read_code(&context->api, handle, binary, failure) &&
         (!program->kernel || read_signature(&context->api, build, handle, binary, failure));
    if (ok)
        dependencies_ask_host(build, &text, "-D__OPENCL_VERSION__=120", binary);
    if (handle)
        context->api.clReleaseProgram(handle);
    text_release(&text);
    return ok;
}
