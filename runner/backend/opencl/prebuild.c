/* PoCL builds a kernel again for each block size, at its first launch. Asked for a program's
 * binary, it also builds the sizes that a setting names, into the cache that a launch looks in. */
#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/opencl/opencl.h"
#include "base/clock.h"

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

bool opencl_prebuild(struct compiler *compiler, const struct device_info *device,
                     const struct binary *binary, const struct launch *launch, double *spent_ms,
                     struct failure *failure) {
    struct opencl_context *context = &compiler->context;
    if (!context->handle && !opencl_context_init(context, device->index, failure))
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
