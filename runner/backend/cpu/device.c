/* The host as a device: its memory is the worker's, and a launch is a call. */
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/team.h"
#include "backend/pages.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/host.h"
#include "stats/stats.h"

typedef void entry_function(void *const *values);

struct device {
    struct arena arena;
    index_list cores;
    struct stopwatch stopwatch;
    number_list times_us;
};

struct module {
    entry_function *entry;
    struct openmp openmp;
    fenv_t environment; /* as loading left it: -ffast-math turns on flushing to zero */
};

struct kernel {
    const struct module *module;
    size_t threads;
    uint64_t *values;
    void **pointers;
};

static bool probe(struct arena *arena, device_list *devices, struct failure *failure) {
    (void)failure;
    struct utsname system = {0};
    uname(&system);
    const char *name = host_cpu_name(arena);
    uint64_t features = hash_string(hash_string(0, name), host_cpu_fact(arena, "flags"));
    features = hash_string(features, host_cpu_fact(arena, "Features"));
    size_t cores = host_core_count();
    LIST_ADD(arena, *devices,
             (struct device_info){
                 .backend = BACKEND_CPU,
                 .name = name,
                 .driver = arena_format(arena, "%s %s", system.sysname, system.release),
                 .target = arena_format(arena, "%s-%08x", system.machine, (unsigned)features),
                 .has_double = true,
                 .limits = {cores, 1, 0, host_cache_bytes(), host_memory_bytes(), 1},
                 .largest_buffer_bytes = host_memory_bytes(),
                 .peak_gb_per_s = (double)cores * HOST_PEAK_GB_PER_S_A_CORE,
             });
    return true;
}

__attribute__((noinline)) static double time_calls_us(entry_function *entry, void *const *pointers,
                                                      unsigned calls) {
    __asm__ volatile("" : "+r"(entry)); /* so that even an empty function is really called */
    int64_t start = clock_ns();
    for (unsigned call = 0; call < calls; call++)
        entry(pointers);
    return (double)(clock_ns() - start) / 1e3;
}

static void do_nothing(void *const *values) {
    (void)values;
}

/* The clock may step more coarsely than it costs to read, so each trial is a mean of several. */
static double time_nothing_us(unsigned calls) {
    enum { TRIALS = 15, READINGS = 16 };
    double trials[TRIALS] = {0};
    for (int i = 0; i < TRIALS * READINGS; i++)
        trials[i / READINGS] += time_calls_us(do_nothing, NULL, calls) / READINGS;
    return stats_median(trials, TRIALS);
}

static struct device *open_device(const struct device_info *info, struct failure *failure) {
    (void)info, (void)failure;
    enum { CALLS = 200 };
    struct device *device = memory_new(1, sizeof *device);
    struct timespec resolution = {0, 1};
    clock_getres(CLOCK_MONOTONIC, &resolution);
    double tick_us = (double)resolution.tv_nsec / 1e3, overhead_us = fmax(time_nothing_us(0), 1e-3);
    device->cores = host_cores(&device->arena);
    device->stopwatch = (struct stopwatch){TIMER_HOST, tick_us, overhead_us,
                                           (time_nothing_us(CALLS) - overhead_us) / CALLS};
    return device;
}

static void close_device(struct device *device) {
    free(device->times_us.items);
    arena_release(&device->arena);
    free(device);
}

/* Libraries stay loaded, since OpenMP's threads may still be inside one. */
static struct module *load(struct device *device, const struct binary *binary, const char *path,
                           struct failure *failure) {
    team_allow(device->cores, device->cores.count); /* a runtime counts the cores as it loads */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    struct module *module = arena_new(&device->arena, 1, sizeof *module);
    fegetenv(&module->environment);
    fesetenv(FE_DFL_ENV);
    module->entry = library ? dlsym(library, binary->entry) : NULL;
    if (module->entry) {
        module->openmp = openmp_of(library);
        return module;
    }
    const char *cause = dlerror();
    cause = !cause ? "" : string_starts(cause, path) ? cause + strlen(path) + 2 : cause;
    failure_set(failure, STATUS_COMPILE_ERROR, "the kernel does not load: %s", cause);
    return NULL;
}

static struct memory *alloc(struct device *device, const struct buffer *buffer,
                            struct failure *failure) {
    (void)device;
    struct memory *memory = memory_new(1, sizeof *memory);
    if (pages_map(memory, buffer_bytes(buffer), failure))
        return memory;
    free(memory);
    return NULL;
}

static void free_memory(struct device *device, struct memory *memory) {
    (void)device;
    pages_unmap(memory);
    free(memory);
}

static struct kernel *prepare(struct device *device, const struct binding *binding, double *facts,
                              struct failure *failure) {
    (void)facts;
    const struct module *module = binding->module;
    size_t count = binding->operation->arguments.count,
           threads = binding->operation->launch.threads;
    if (!team_form(&module->openmp, device->cores, threads, &module->environment, failure))
        return NULL;
    struct kernel *kernel = memory_new(1, sizeof *kernel);
    *kernel = (struct kernel){module, threads, memory_new(count, sizeof(uint64_t)),
                              memory_new(count, sizeof(void *))};
    for (size_t i = 0; i < count; i++) {
        const struct argument *argument = &binding->operation->arguments.items[i];
        kernel->pointers[i] = &kernel->values[i];
        kernel->values[i] = argument->scalar;
        if (argument->kind == ARGUMENT_BUFFER) {
            const struct memory *memory = binding->memories[argument->buffer];
            kernel->values[i] = (uintptr_t)(memory->host + memory->front + argument->bytes);
        }
    }
    return kernel;
}

static void discard(struct device *device, struct kernel *kernel) {
    (void)device;
    free(kernel->values);
    free(kernel->pointers);
    free(kernel);
}

static bool start_timing(struct device *device, enum timer timer, struct stopwatch *stopwatch,
                         struct failure *failure) {
    (void)timer, (void)failure;
    device->times_us.count = 0;
    *stopwatch = device->stopwatch;
    return true;
}

static bool enqueue(struct device *device, struct kernel *kernel, unsigned timed_calls,
                    struct failure *failure) {
    (void)failure;
    const struct module *module = kernel->module;
    fesetenv(&module->environment);
    team_wake(&module->openmp, kernel->threads);
    clock_ns(); /* brings the clock's own code and data back into the cache */
    double time_us = time_calls_us(module->entry, kernel->pointers, timed_calls ? timed_calls : 1);
    fesetenv(FE_DFL_ENV);
    if (timed_calls)
        LIST_ADD(NULL, device->times_us, (time_us - device->stopwatch.overhead_us) / timed_calls);
    return true;
}

static bool wait_for(struct device *device, struct failure *failure) {
    (void)device, (void)failure;
    return true;
}

static bool collect(struct device *device, double *times_us, size_t count,
                    struct stopwatch *stopwatch, struct failure *failure) {
    (void)stopwatch;
    return times_take(&device->times_us, times_us, count, failure);
}

const struct driver cpu_driver = {
    .probe = probe,
    .compiler_new = cpu_compiler_new,
    .compiler_free = cpu_compiler_free,
    .identify = cpu_identify,
    .compile = cpu_compile,
    .open = open_device,
    .close = close_device,
    .load = load,
    .alloc = alloc,
    .free = free_memory,
    .prepare = prepare,
    .discard = discard,
    .start_timing = start_timing,
    .enqueue = enqueue,
    .wait = wait_for,
    .collect = collect,
};
