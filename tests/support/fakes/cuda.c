/* Stands in for libcuda.so.1 and for CUPTI's tracing. Device memory is host memory, and work is
 * done when it is queued. A cubin cannot run here, so a kernel's code comes from a host build of
 * its source (cuda_on_host.h). ksweep's own kernels do nothing, so the host does all the checking.
 * The device's clock is simulated: a launch takes 2 us, and 1 ns for each thread. There are no
 * images, tensor maps, clusters or cooperative launches.
 *
 *   FAKE_CUDA_KERNELS   the host build of the kernels
 *   FAKE_CUDA_DEVICES   a letter for each device: g a GPU, o an older one, m a MIG instance,
 *                       v a Volta, j an integrated GPU, x one in exclusive-process mode
 *   FAKE_CUDA_FAIL      FUNCTION=CODE: the functions whose names start so return that error
 *   FAKE_CUDA_TICK_NS   the step of the device's clock
 *   FAKE_CUDA_LOG       a file that gets a line for each context, module and launch */
#define _GNU_SOURCE 1
#include <cuda.h>
#include <cupti_activity.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

// NOLINTBEGIN(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)
// NOLINTBEGIN(performance-no-int-to-ptr,bugprone-branch-clone)

enum { GRANULE = 1 << 16, LAUNCH_NS = 2000, QUEUING_NS = 1000000, MAX_RECORDS = 1 << 18 };

static const struct model {
    char letter;
    const char *name;
    int major, units, memory_mib, has_virtual_memory;
} MODELS[] = {
    {'g', "Stand-in H", 9, 8, 256, 1},       {'o', "Stand-in A", 8, 4, 128, 0},
    {'m', "Stand-in H MIG 1g", 9, 1, 32, 1}, {'v', "Stand-in V", 7, 4, 128, 1},
    {'j', "Stand-in J", 8, 1, 1 << 20, 1},   {'x', "Stand-in X", 9, 8, 256, 1},
};

struct CUmod_st {
    void *library;
    int file;
    size_t size;
    char cubin[];
};

struct CUfunc_st {
    void (*run)(const unsigned *grid, const unsigned *block, void **arguments);
    int max_dynamic_shared;
    char name[64];
};

struct CUevent_st {
    uint64_t stamp_ns;
};

/* A graph's node is a launch, or a copy if it has no function. */
struct node {
    CUfunction function;
    unsigned grid[3], block[3], shared;
    void **arguments;
    CUdeviceptr to, from;
    size_t size;
};

struct CUgraph_st {
    size_t count;
    struct node nodes[64];
};

static int current = -1; /* the device whose context is current */
static CUresult fault;   /* which every later call returns, as with a real context */
static size_t allocated_bytes;
static uint64_t now_ns = 1000000000000;
static const volatile uint32_t *gate; /* what a stream waits for */
static uint32_t gate_value;
static CUhostFn host_function; /* which holds the stream until the next wait */
static void *host_argument;
static CUgraph capture;
static sigjmp_buf on_fault;

static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static CUpti_ActivityKernel4 records[MAX_RECORDS];
static uint32_t record_count, launch_count;
static int traced_kinds;

static const char *setting(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static const struct model *model_of(CUdevice device) {
    const struct model *model = MODELS;
    while (model->letter != setting("FAKE_CUDA_DEVICES", "g")[device])
        model++;
    return model;
}

static uint64_t stamp(void) {
    return now_ns - now_ns % strtoul(setting("FAKE_CUDA_TICK_NS", "1"), NULL, 10);
}

static int gate_is_closed(void) {
    return gate && *gate < gate_value;
}

static void run_host_function(void) {
    if (host_function)
        host_function(host_argument);
    host_function = NULL;
}

static void log_event(const char *event, const char *subject) {
    int file = open(setting("FAKE_CUDA_LOG", "/dev/null"), O_WRONLY | O_APPEND | O_CREAT, 0644);
    dprintf(file, "%d %d %s %s\n", getpid(), current, event, subject);
    close(file);
}

static CUresult injected(const char *function) {
    const char *wanted = setting("FAKE_CUDA_FAIL", ""), *code = strchr(wanted, '=');
    return code && !strncmp(function, wanted, (size_t)(code - wanted)) ? atoi(code + 1) : 0;
}

static CUresult context_error(const char *function) {
    return current < 0 ? CUDA_ERROR_INVALID_CONTEXT : fault ? fault : injected(function);
}

/* Each evaluates its expression unless the call has to fail. The second kind needs a context. */
#define ANYWHERE(...) (injected(__func__) ?: ((void)(__VA_ARGS__), CUDA_SUCCESS))
#define IN_CONTEXT(...) (context_error(__func__) ?: ((void)(__VA_ARGS__), CUDA_SUCCESS))
#define REQUIRE(condition, error)                                                                  \
    if (!(condition))                                                                              \
    return context_error(__func__) ?: (error)

/* clang-format off */
static const char *error_name(CUresult error) {
#define NAME(name) case CUDA_ERROR_##name: return "CUDA_ERROR_" #name;
    switch (error) {
    NAME(INVALID_VALUE) NAME(OUT_OF_MEMORY) NAME(NO_DEVICE) NAME(STUB_LIBRARY) NAME(NOT_FOUND)
    NAME(INVALID_CONTEXT) NAME(ILLEGAL_ADDRESS) NAME(LAUNCH_FAILED) NAME(LAUNCH_OUT_OF_RESOURCES)
    NAME(NO_BINARY_FOR_GPU) NAME(SYSTEM_DRIVER_MISMATCH) NAME(DEVICE_UNAVAILABLE) NAME(UNKNOWN)
    default: return NULL;
    }
}

static int attribute_of(const struct model *model, CUdevice_attribute attribute) {
#define IS(name, value) case CU_DEVICE_ATTRIBUTE_##name: return value;
    switch (attribute) {
    IS(COMPUTE_CAPABILITY_MAJOR, model->major) IS(MULTIPROCESSOR_COUNT, model->units)
    IS(VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, model->has_virtual_memory)
    IS(L2_CACHE_SIZE, model->units << 13) IS(GLOBAL_MEMORY_BUS_WIDTH, model->units * 512)
    IS(INTEGRATED, model->letter == 'j') IS(COMPUTE_MODE, model->letter == 'x' ? CU_COMPUTEMODE_EXCLUSIVE_PROCESS : 0)
    IS(MEMORY_CLOCK_RATE, model->letter == 'j' ? 1000 : 1000000) IS(WARP_SIZE, 32) IS(TOTAL_CONSTANT_MEMORY, 65536)
    IS(MAX_THREADS_PER_BLOCK, 1024) IS(MAX_THREADS_PER_MULTIPROCESSOR, 2048)
    IS(MAX_BLOCK_DIM_X, 1024) IS(MAX_BLOCK_DIM_Y, 1024) IS(MAX_BLOCK_DIM_Z, 64)
    IS(MAX_GRID_DIM_X, 0x7fffffff) IS(MAX_GRID_DIM_Y, 65535) IS(MAX_GRID_DIM_Z, 65535)
    IS(MAX_REGISTERS_PER_BLOCK, 65536) IS(MAX_REGISTERS_PER_MULTIPROCESSOR, 65536)
    IS(MAX_SHARED_MEMORY_PER_BLOCK, 48 << 10) IS(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 163 << 10)
    IS(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 164 << 10) IS(RESERVED_SHARED_MEMORY_PER_BLOCK, 1024)
    IS(TEXTURE_ALIGNMENT, 512) IS(MAXIMUM_TEXTURE1D_LINEAR_WIDTH, 1 << 27)
    default: return 0;
    }
}

/* Devices. A process holds the lock on the log until it ends. */
static int is_taken(CUdevice device) { return model_of(device)->letter == 'x' && flock(open(setting("FAKE_CUDA_LOG", ""), O_RDONLY | O_CREAT | O_CLOEXEC, 0644), LOCK_EX | LOCK_NB); }
CUresult cuInit(unsigned flags) { return *setting("FAKE_CUDA_DEVICES", "g") ? ANYWHERE(0) : CUDA_ERROR_NO_DEVICE; }
CUresult cuDriverGetVersion(int *version) { return ANYWHERE(*version = 12040); }
CUresult cuGetErrorName(CUresult error, const char **name) { return ANYWHERE(*name = error_name(error)); }
CUresult cuGetErrorString(CUresult error, const char **text) { return ANYWHERE(*text = error_name(error) ? "an error" : NULL); }
CUresult cuDeviceGetCount(int *count) { return ANYWHERE(*count = (int)strlen(setting("FAKE_CUDA_DEVICES", "g"))); }
CUresult cuDeviceGet(CUdevice *device, int index) { return index < (int)strlen(setting("FAKE_CUDA_DEVICES", "g")) ? ANYWHERE(*device = index) : CUDA_ERROR_INVALID_DEVICE; }
CUresult cuDeviceGetName(char *name, int size, CUdevice device) { return ANYWHERE(snprintf(name, (size_t)size, "%s", model_of(device)->name)); }
CUresult cuDeviceTotalMem(size_t *size, CUdevice device) { return ANYWHERE(*size = (size_t)model_of(device)->memory_mib << 20); }
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) { return ANYWHERE(*value = attribute_of(model_of(device), which)); }
CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) { return is_taken(device) ? CUDA_ERROR_DEVICE_UNAVAILABLE : ANYWHERE(*context = (CUcontext)(device + 1L), log_event("context", "-")); }
CUresult cuCtxSetCurrent(CUcontext context) { return ANYWHERE(current = (int)(long)context - 1, log_event("open", "-")); }
CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) { return ANYWHERE(*can = 1); }

/* For a MIG instance, the first version gives the whole GPU's UUID, and the second its own. */
#undef cuDeviceGetUuid
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) { return ANYWHERE(memset(uuid, model_of(device)->letter == 'm' ? 0x11 : 0x11 * (device + 1), sizeof *uuid)); }
CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) { return ANYWHERE(memset(uuid, model_of(device)->letter == 'm' ? 0xa0 + device : 0x11 * (device + 1), sizeof *uuid)); }

/* Streams and events. Waiting for a stream whose gate is closed would never end. */
#undef cuEventElapsedTime
CUresult cuCtxSynchronize(void) { REQUIRE(!gate_is_closed() && !capture, CUDA_ERROR_UNKNOWN); return IN_CONTEXT(run_host_function()); }
CUresult cuEventSynchronize(CUevent event) { return cuCtxSynchronize(); }
struct CUstream_st { int context; };
static int is_current(CUstream stream) { return !stream || stream->context == current; }
CUresult cuStreamCreate(CUstream *stream, unsigned flags) { return IN_CONTEXT(*stream = malloc(sizeof **stream), (*stream)->context = current); }
CUresult cuStreamSynchronize(CUstream stream) { return cuCtxSynchronize(); }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) { REQUIRE(is_current(stream), CUDA_ERROR_INVALID_HANDLE); return IN_CONTEXT(0); }
CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr at, cuuint32_t value, unsigned flags) { REQUIRE(!getenv("CUDA_LAUNCH_BLOCKING"), CUDA_ERROR_UNKNOWN); return IN_CONTEXT(gate = (void *)at, gate_value = value); }
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *argument) { return IN_CONTEXT(host_function = function, host_argument = argument); }
CUresult cuEventCreate(CUevent *event, unsigned flags) { return IN_CONTEXT(*event = calloc(1, sizeof **event)); }
CUresult cuEventRecord(CUevent event, CUstream stream) { return IN_CONTEXT(event->stamp_ns = stamp()); }
CUresult cuEventElapsedTime(float *ms, CUevent start, CUevent end) { return IN_CONTEXT(*ms = (float)(end->stamp_ns - start->stamp_ns) / 1e6f); }

/* Memory. A texture is the address of its elements. */
static int has_room(size_t size) { return allocated_bytes + size <= (size_t)model_of(current)->memory_mib << 20; }
static CUdeviceptr map(size_t size, int access) { return (CUdeviceptr)mmap(NULL, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0); }
CUresult cuMemAlloc(CUdeviceptr *at, size_t size) { REQUIRE(has_room(size), CUDA_ERROR_OUT_OF_MEMORY); return IN_CONTEXT(*at = (CUdeviceptr)aligned_alloc(512, (size + 511) / 512 * 512)); }
CUresult cuMemFree(CUdeviceptr at) { return IN_CONTEXT(free((void *)at)); }
CUresult cuMemGetAllocationGranularity(size_t *size, const CUmemAllocationProp *kind, CUmemAllocationGranularity_flags flags) { return IN_CONTEXT(*size = GRANULE); }
CUresult cuMemAddressReserve(CUdeviceptr *at, size_t size, size_t alignment, CUdeviceptr hint, unsigned long long flags) { return IN_CONTEXT(*at = map(size, PROT_NONE)); }
CUresult cuMemAddressFree(CUdeviceptr at, size_t size) { return IN_CONTEXT(munmap((void *)at, size)); }
CUresult cuMemRelease(CUmemGenericAllocationHandle handle) { return IN_CONTEXT(0); }
CUresult cuMemMap(CUdeviceptr at, size_t size, size_t offset, CUmemGenericAllocationHandle handle, unsigned long long flags) { return IN_CONTEXT(allocated_bytes += size); }
CUresult cuMemUnmap(CUdeviceptr at, size_t size) { return IN_CONTEXT(allocated_bytes -= size, mprotect((void *)at, size, PROT_NONE)); }
CUresult cuMemSetAccess(CUdeviceptr at, size_t size, const CUmemAccessDesc *access, size_t count) { return IN_CONTEXT(mprotect((void *)at, size, PROT_READ | PROT_WRITE)); }
CUresult cuMemHostAlloc(void **at, size_t size, unsigned flags) { return IN_CONTEXT(*at = malloc(size)); }
CUresult cuMemHostRegister(void *at, size_t size, unsigned flags) { return IN_CONTEXT(0); }
CUresult cuMemHostUnregister(void *at) { return IN_CONTEXT(0); }
CUresult cuMemHostGetDevicePointer(CUdeviceptr *at, void *host, unsigned flags) { return IN_CONTEXT(*at = (CUdeviceptr)host); }
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) { return IN_CONTEXT(memcpy((void *)to, from, size)); }
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) { return IN_CONTEXT(memcpy(to, (void *)from, size)); }
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t size, CUstream stream) { REQUIRE(is_current(stream), CUDA_ERROR_INVALID_HANDLE); return IN_CONTEXT(memset((void *)to, byte, size)); }
CUresult cuTexObjectDestroy(CUtexObject texture) { return IN_CONTEXT(0); }
CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *description) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuArrayDestroy(CUarray array) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) { return CUDA_ERROR_NOT_SUPPORTED; }
CUresult cuSurfObjectDestroy(CUsurfObject surface) { return CUDA_ERROR_NOT_SUPPORTED; }

/* Graphs */
CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) { return IN_CONTEXT(capture = calloc(1, sizeof *capture)); }
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) { return IN_CONTEXT(*graph = capture, capture = NULL); }
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) { return IN_CONTEXT(*count = graph->count); }
CUresult cuGraphInstantiateWithFlags(CUgraphExec *made, CUgraph graph, unsigned long long flags) { return IN_CONTEXT(*made = memcpy(malloc(sizeof *graph), graph, sizeof *graph)); }
CUresult cuGraphDestroy(CUgraph graph) { return IN_CONTEXT(free(graph)); }
CUresult cuGraphExecDestroy(CUgraphExec graph) { return IN_CONTEXT(free(graph)); }
/* clang-format on */

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    if (capture)
        return IN_CONTEXT(capture->nodes[capture->count++] =
                              (struct node){.to = to, .from = from, .size = size});
    CUpti_ActivityMemcpy record = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY, .start = stamp()};
    now_ns += LAUNCH_NS;
    record.end = stamp();
    if (traced_kinds > 1 && record_count < MAX_RECORDS)
        memcpy(&records[record_count++], &record, sizeof record);
    return IN_CONTEXT(memcpy((void *)to, (void *)from, size));
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *kind, unsigned long long flags) {
    REQUIRE(size % GRANULE == 0 && kind->location.id == current, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(has_room(size), CUDA_ERROR_OUT_OF_MEMORY);
    return IN_CONTEXT(*handle = size);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
    const char *from =
        copy->srcMemoryType == CU_MEMORYTYPE_HOST ? copy->srcHost : (void *)copy->srcDevice;
    char *to = copy->dstMemoryType == CU_MEMORYTYPE_HOST ? copy->dstHost : (void *)copy->dstDevice;
    for (size_t row = 0; row < copy->Height; row++)
        memcpy(to + row * copy->dstPitch, from + row * copy->srcPitch, copy->WidthInBytes);
    return IN_CONTEXT(now_ns += LAUNCH_NS);
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
    REQUIRE(resource->res.linear.devPtr % 512 == 0, CUDA_ERROR_INVALID_VALUE);
    return IN_CONTEXT(*texture = resource->res.linear.devPtr);
}

/* Modules. Each loads a copy of the host build, and so has variables of its own. */
CUresult cuModuleLoadData(CUmodule *loaded, const void *image) {
    const Elf64_Ehdr *header = image;
    REQUIRE(!memcmp(image, ELFMAG, SELFMAG) && !context_error(__func__), CUDA_ERROR_INVALID_IMAGE);
    CUmodule module = *loaded = malloc(sizeof *module + header->e_shoff);
    memcpy(module->cubin, image, module->size = header->e_shoff);
    int original = open(setting("FAKE_CUDA_KERNELS", ""), O_RDONLY);
    sendfile(module->file = memfd_create("kernels", 0), original, NULL, 1 << 30);
    close(original);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", module->file);
    REQUIRE(module->library = dlopen(path, RTLD_NOW), CUDA_ERROR_INVALID_IMAGE);
    return IN_CONTEXT(log_event("load", "-"));
}

CUresult cuModuleUnload(CUmodule module) {
    return IN_CONTEXT(dlclose(module->library), close(module->file), free(module),
                      log_event("unload", "-"));
}

static int has_symbol(CUmodule module, const char *name) {
    return memmem(module->cubin, module->size, name, strlen(name) + 1) != NULL;
}

CUresult cuModuleGetGlobal(CUdeviceptr *at, size_t *size, CUmodule module, const char *name) {
    void *variable = has_symbol(module, name) ? dlsym(module->library, name) : NULL;
    Dl_info info;
    const Elf64_Sym *symbol;
    REQUIRE(variable && dladdr1(variable, &info, (void **)&symbol, RTLD_DL_SYMENT),
            CUDA_ERROR_NOT_FOUND);
    return IN_CONTEXT(*at = (CUdeviceptr)variable, *size = symbol->st_size);
}

CUresult cuModuleGetFunction(CUfunction *found, CUmodule module, const char *symbol) {
    REQUIRE(has_symbol(module, symbol), CUDA_ERROR_NOT_FOUND);
    CUfunction function = *found = calloc(1, sizeof *function);
    char *name = (char *)symbol, runner[80];
    long length = strncmp(symbol, "_Z", 2) ? (long)strlen(name) : strtol(symbol + 2, &name, 10);
    snprintf(function->name, sizeof function->name, "%.*s", (int)length, name);
    snprintf(runner, sizeof runner, "run_%s", function->name);
    *(void **)&function->run = dlsym(module->library, runner);
    REQUIRE(function->run || !strncmp(name, "ks_", 3), CUDA_ERROR_NOT_FOUND);
    return IN_CONTEXT(function->max_dynamic_shared = 48 << 10);
}

/* Kernels. Each has 128 registers, which limit a block, and a multiprocessor, to 512 threads. */
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute which, CUfunction function) {
    return IN_CONTEXT(*value = which == CU_FUNC_ATTRIBUTE_NUM_REGS                ? 128
                               : which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 512
                               : which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
                                   ? function->max_dynamic_shared
                                   : 0);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) {
    if (which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        return IN_CONTEXT(0);
    REQUIRE(value <= 163 << 10, CUDA_ERROR_INVALID_VALUE);
    return IN_CONTEXT(function->max_dynamic_shared = value);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int block,
                                                     size_t shared) {
    return IN_CONTEXT(*blocks = 16 / ((block + 31) / 32));
}

CUresult cuOccupancyMaxPotentialBlockSize(int *grid, int *block, CUfunction function,
                                          CUoccupancyB2DSize shared_for, size_t shared, int limit) {
    return IN_CONTEXT(*grid = model_of(current)->units, *block = 512);
}

static void leave_kernel(int signal) {
    fault = signal == SIGSEGV ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_ERROR_LAUNCH_FAILED;
    siglongjmp(on_fault, 1);
}

/* A fault is not this call's error, but the next one's. */
CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                        unsigned by, unsigned bz, unsigned shared, CUstream stream,
                        void **arguments, void **extra) {
    uint64_t block = (uint64_t)bx * by * bz, threads = block * gx * gy * gz;
    REQUIRE(threads && shared <= (unsigned)function->max_dynamic_shared, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(is_current(stream), CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(block <= 512 && !context_error(__func__), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
    if (capture)
        return IN_CONTEXT(capture->nodes[capture->count++] = (struct node){
                              function, {gx, gy, gz}, {bx, by, bz}, shared, arguments});
    /* The device idles while the host queues. A graph's nodes have no stream here. */
    now_ns += gate_is_closed() || host_function || !stream ? 0 : QUEUING_NS;
    CUpti_ActivityKernel4 record = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                    .start = stamp(),
                                    .correlationId = ++launch_count};
    now_ns += LAUNCH_NS + (function->run ? threads : 0);
    record.end = stamp();
    if (traced_kinds && record_count < MAX_RECORDS)
        records[record_count++] = record;
    log_event(function->run ? "launch" : "own", function->name);
    if (!function->run)
        return CUDA_SUCCESS;
    struct sigaction catching = {.sa_handler = leave_kernel}, old_segv, old_abort;
    sigaction(SIGSEGV, &catching, &old_segv);
    sigaction(SIGABRT, &catching, &old_abort);
    if (!sigsetjmp(on_fault, 1))
        function->run((unsigned[]){gx, gy, gz}, (unsigned[]){bx, by, bz}, arguments);
    sigaction(SIGSEGV, &old_segv, NULL);
    sigaction(SIGABRT, &old_abort, NULL);
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec made, CUstream stream) {
    CUgraph graph = (CUgraph)made;
    log_event("graph", "-");
    for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if (node->function)
            cuLaunchKernel(node->function, node->grid[0], node->grid[1], node->grid[2],
                           node->block[0], node->block[1], node->block[2], node->shared, NULL,
                           node->arguments, NULL);
        else
            cuMemcpyAsync(node->to, node->from, node->size, NULL);
    return IN_CONTEXT(0);
}

/* CUPTI. It promises no order of its records, so the last comes first. */
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
    return (CUptiResult)ANYWHERE(request_buffer = request, complete_buffer = complete);
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    return (CUptiResult)ANYWHERE(traced_kinds++);
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
    return (CUptiResult)ANYWHERE(traced_kinds--);
}

CUptiResult cuptiActivityFlushAll(uint32_t flags) {
    while (record_count && !injected(__func__)) {
        uint8_t *buffer;
        size_t size, max_records, used = 0;
        request_buffer(&buffer, &size, &max_records);
        for (; record_count && used + sizeof *records <= size; used += sizeof *records)
            memcpy(buffer + used, &records[--record_count], sizeof *records);
        complete_buffer(NULL, 0, buffer, size, used);
    }
    return (CUptiResult)injected(__func__);
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, CUpti_Activity **record) {
    uint8_t *next = *record ? (uint8_t *)*record + sizeof *records : buffer;
    *record = (CUpti_Activity *)next;
    return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

// NOLINTEND(performance-no-int-to-ptr,bugprone-branch-clone)
// NOLINTEND(misc-unused-parameters,readability-inconsistent-declaration-parameter-name)
