#include "backend/opencl/signature.h"

#include <string.h>

#include "backend/api/source.h"
#include "base/hash.h"

/* The first of these in a declaration such as ".param .u64 .ptr .global .align 4 name" decides. */
static const struct {
    const char *sign;
    enum parameter_kind kind;
    size_t size;
} signs[] = {
    {".texref", PARAMETER_TEXTURE, 0}, {".global", PARAMETER_POINTER, 0},
    {".const", PARAMETER_CONSTANT, 0}, {".shared", PARAMETER_LOCAL, 0},
    {".f32 ", PARAMETER_REAL, 4},      {".f64 ", PARAMETER_REAL, 8},
    {".u8 ", PARAMETER_INTEGER, 1},    {".u16 ", PARAMETER_INTEGER, 2},
    {".u32 ", PARAMETER_INTEGER, 4},   {".u64 ", PARAMETER_INTEGER, 8},
};

/* NVIDIA's binary is PTX, which shows the parameters without their names. */
static bool ptx_read_signature(struct binary *binary) {
    struct arena *arena = &binary->arena;
    const char *start =
        strstr(text_string(&binary->code), arena_format(arena, ".entry %s(", binary->entry));
    if (!start)
        return false;
    string_list declarations =
        string_split(arena, arena_copy(arena, start, strcspn(start, ")")), ",");
    binary->parameters.count = 0;
    EACH(declaration, declarations) {
        struct parameter parameter = {.kind = PARAMETER_UNKNOWN};
        for (size_t i = COUNT_OF(signs); i--;)
            if (strstr(*declaration, signs[i].sign))
                parameter = (struct parameter){signs[i].kind, .size = signs[i].size};
        if (strstr(*declaration, ".param"))
            LIST_ADD(arena, binary->parameters, parameter);
    }
    return true;
}

static const char *type_of(const struct opencl_api *api, cl_kernel kernel, cl_uint position,
                           struct arena *arena) {
    char name[256] = "";
    api->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL);
    return arena_string(arena, name);
}

static struct parameter read_parameter(const struct opencl_api *api, cl_kernel kernel,
                                       cl_uint position, const char *type_name,
                                       struct arena *arena) {
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_address_qualifier space = 0;
    char name[256] = "";
    api->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                            NULL);
    api->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                            &access, NULL);
    api->clGetKernelArgInfo(kernel, position, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
    struct parameter parameter = {PARAMETER_UNKNOWN, .name = arena_string(arena, name)};
    enum dtype type;
    if (string_starts(name, "ks_source_"))
        parameter =
            (struct parameter){PARAMETER_SHARED, .name = parameter.name + strlen("ks_source_")};
    else if (string_starts(type_name, "image1d_buffer"))
        parameter.kind = PARAMETER_TEXTURE;
    else if (string_starts(type_name, "image") && string_ends(type_name, "d_t") &&
             strlen(type_name) == strlen("image2d_t"))
        parameter = (struct parameter){
            access == CL_KERNEL_ARG_ACCESS_READ_ONLY ? PARAMETER_IMAGE : PARAMETER_WRITTEN_IMAGE,
            (size_t)(type_name[strlen("image")] - '0'), .name = parameter.name};
    else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        parameter.kind = PARAMETER_LOCAL;
    else if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        parameter.kind = PARAMETER_CONSTANT;
    else if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL)
        parameter.kind = string_equal(type_name, "float*")    ? PARAMETER_FLOAT_POINTER
                         : string_equal(type_name, "double*") ? PARAMETER_DOUBLE_POINTER
                                                              : PARAMETER_POINTER;
    else if (string_starts(type_name, "struct "))
        parameter.kind = PARAMETER_OTHER;
    else if (dtype_named(type_name, &type) &&
             !strpbrk(type_name, "0123456789")) /* int8 is a vector */
        parameter = (struct parameter){dtypes[type].is_real ? PARAMETER_REAL : PARAMETER_INTEGER,
                                       dtypes[type].size, .name = parameter.name};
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

bool signature_read(const struct opencl_api *api, const struct build *build, cl_program handle,
                    struct binary *binary, struct text *size_probes, struct failure *failure) {
    cl_int result;
    cl_uint count = 0;
    cl_kernel kernel = api->clCreateKernel(handle, build->program->kernel, &result);
    if (result != CL_SUCCESS)
        return source_lacks_kernel(build, failure);
    api->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint position = 0; position < count; position++) {
        const char *type = type_of(api, kernel, position, build->arena);
        if (string_equal(type, "sampler_t")) {
            LIST_ADD(&binary->arena, binary->samplers, position);
            continue;
        }
        struct parameter parameter = read_parameter(api, kernel, position, type, &binary->arena);
        if ((parameter.kind == PARAMETER_UNKNOWN || parameter.kind == PARAMETER_OTHER) && *type)
            text_format(size_probes,
                        "__kernel __attribute__((reqd_work_group_size(sizeof(%s), 1, 1))) void "
                        "ks_size_%zu(int unused) {}\n",
                        type, binary->parameters.count);
        position += parameter.kind == PARAMETER_SHARED; /* the local array that goes with it */
        LIST_ADD(&binary->arena, binary->parameters, parameter);
    }
    binary->code_hash = hash_launch_needs(api, kernel);
    api->clReleaseKernel(kernel);
    if (!binary->parameters.count || *binary->parameters.items[0].name)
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

void signature_read_sizes(const struct opencl_api *api, cl_program probes, struct binary *binary) {
    for (size_t i = 0; i < binary->parameters.count; i++) {
        size_t block[3] = {0};
        cl_kernel kernel =
            api->clCreateKernel(probes, arena_format(&binary->arena, "ks_size_%zu", i), NULL);
        if (!kernel)
            continue;
        api->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof block,
                                      block, NULL);
        api->clReleaseKernel(kernel);
        binary->parameters.items[i].size = block[0];
    }
}
