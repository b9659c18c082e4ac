/* The host as a device: its memory is the worker's, and a launch is a call. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/utsname.h>

#include "backend/api/interpreter.h"
#include "backend/api/pages.h"
#include "backend/api/perf_events.h"
#include "backend/cpu/placement.h"
#include "backend/cpu/team.h"
#include "base/clock.h"
#include "base/hash.h"
#include "host/cpu.h"
#include "stats/stats.h"

struct cpu_device {
    struct device base;
    index_list cores;
    struct timer_info timer_info;
    struct openmp openmp; /* the runtime that last formed a team */
    struct team team;
    bool needs_team; /* for any kernel prepared since start_timing */
    int64_t span_start_ns;
    bool has_poison; /* for the next untimed call */
    uint32_t poison;
};

/* A Python module has only its library's `environment`. */
struct cpu_module {
    struct host_library library;
    struct openmp openmp;
};

/* A copy has no module. */
struct cpu_op {
    const struct cpu_module *module;
    struct team team;
    struct packed_arguments arguments;
    unsigned char *from, *to;
    struct region region;
    call_function *entry;
    timed_function *timed_entry;
    struct python_call *python; /* or NULL */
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
                 .features = FEATURE_BIT(FEATURE_ADDRESSES),
                 .has_double = true,
                 .limits = {[LIMIT_COMPUTE_UNITS] = cores,
                            [LIMIT_MAX_BLOCK] = 1,
                            [LIMIT_SHARED_BYTES] = 0,
                            [LIMIT_CACHE_BYTES] = host_cache_bytes(),
                            [LIMIT_MEMORY_BYTES] = host_memory_bytes(),
                            [LIMIT_WARP] = 1},
                 .last_level_bytes = host_all_caches_bytes(),
                 .largest_buffer_bytes = host_memory_bytes(),
                 .peak_gb_per_s = (double)cores * HOST_PEAK_GB_PER_S_A_CORE,
             });
    return true;
}

__attribute__((noinline)) static double time_calls_us(timed_function *entry, void *const *pointers,
                                                      unsigned calls) {
    __asm__ volatile("" : "+r"(entry)); /* so that even an empty function is really called */
    int64_t start = clock_ns();
    for (unsigned call = 0; call < calls; call++)
        entry(pointers);
    return (double)(clock_ns() - start) / 1e3;
}

static void empty_kernel(void) {
}

/* As the entry that the build adds to a source calls a kernel. */
static void do_nothing(void *const *values) {
    static void (*volatile kernel)(void) = empty_kernel;
    (void)values;
    kernel();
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
    (void)failure;
    enum { CALLS = 200 };
    struct cpu_device *device = memory_new(1, sizeof *device);
    struct timespec resolution = {0, 1};
    clock_getres(CLOCK_MONOTONIC, &resolution);
    double tick_us = (double)resolution.tv_nsec / 1e3, overhead_us = fmax(time_nothing_us(0), 1e-3);
    device->base.info = info;
    device->cores = host_cores(&device->base.arena);
    device->timer_info = (struct timer_info){TIMER_HOST, tick_us, overhead_us,
                                             (time_nothing_us(CALLS) - overhead_us) / CALLS};
    return &device->base;
}

static struct module *load(struct device *base, const struct binary *binary, const char *path,
                           struct failure *failure) {
    struct cpu_device *device = (struct cpu_device *)base;
    struct cpu_module *module = arena_new(&base->arena, 1, sizeof *module);
    team_allow(device->cores, device->cores.count); /* a runtime counts the cores as it loads */
    if (binary_is_python(binary)) {
        if (!interpreter_load(binary, NULL, failure))
            return NULL;
        fegetenv(&module->library.environment);
        fesetenv(FE_DFL_ENV);
        return (struct module *)module;
    }
    if (!host_library_init(&module->library, path, failure))
        return NULL;
    module->openmp = openmp_of(module->library.handle);
    return (struct module *)module;
}

static bool set_symbol(struct device *base, struct module *loaded, const char *name,
                       struct memory *from, bool *found, struct failure *failure) {
    struct cpu_module *module = (struct cpu_module *)loaded;
    (void)base;
    void *variable = module->library.handle ? dlsym(module->library.handle, name) : NULL;
    const ElfW(Sym) *symbol = NULL;
    Dl_info place, own;
    /* dlsym also looks in the libraries that this one uses. */
    if (!variable || !dladdr1(variable, &place, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
        ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || !dladdr(module->library.entry, &own) ||
        place.dli_fbase != own.dli_fbase)
        return true;
    if (!symbol_holds(name, symbol->st_size, from->size, failure))
        return false;
    /* A system call reports read-only memory, where a store would crash. */
    if (getrandom(variable, 1, 0) < 0 && errno == EFAULT)
        return failure_set(failure, STATUS_COMPILE_ERROR,
                           "the variable '%s' is const, so it cannot be filled", name);
    memcpy(variable, from->host + from->front, from->size);
    return *found = true;
}

/* A sanitizer knows the bounds of what is on the heap. */
static bool place_on_heap(struct memory *memory, size_t size, struct failure *failure) {
    *memory = (struct memory){.size = size};
    return posix_memalign((void **)&memory->host, BUFFER_ALIGNMENT, size) == 0 ||
           failure_set(failure, STATUS_INVALID, "there is no room for a buffer on the heap");
}

static struct memory *alloc(struct device *base, const struct buffer *buffer,
                            struct failure *failure) {
    struct memory *memory = memory_new(1, sizeof *memory);
    const struct cpu_device *device = (const struct cpu_device *)base;
    if (base->info->is_sanitized ? place_on_heap(memory, buffer_bytes(buffer), failure)
                                 : placement_map(memory, buffer, device->cores, failure))
        return memory;
    free(memory);
    return NULL;
}

static bool check_pages(struct device *base, const struct memory *memory,
                        const struct buffer *buffer, struct failure *failure) {
    return placement_check(memory, buffer, ((struct cpu_device *)base)->cores, failure);
}

static void free_memory(struct device *base, struct memory *memory) {
    if (base->info->is_sanitized)
        free(memory->host);
    else
        pages_unmap(memory);
    free(memory);
}

static bool form_team(struct cpu_device *device, const struct cpu_module *module, struct team team,
                      struct failure *failure) {
    device->team = team;
    if (module->openmp.parallel && module->openmp.parallel != device->openmp.parallel) {
        team_stop(&device->openmp);
        device->openmp = module->openmp;
    }
    device->needs_team |= module->openmp.parallel && team.threads > 1;
    struct arena arena = {0};
    index_list cores;
    bool ok = placement_order_cores(&arena, device->cores, team.pinning, &cores, failure) &&
              team_form(&module->openmp, cores, team, &module->library.environment, failure);
    arena_release(&arena);
    return ok;
}

static struct prepared_op *prepare_python(struct cpu_op *op, const struct op_binding *binding,
                                          struct failure *failure) {
    if (!(op->python = python_call_new(binding, false, NULL, failure))) {
        free(op);
        return NULL;
    }
    op->entry = op->python->entry;
    op->timed_entry = (timed_function *)(void (*)(void))op->entry; /* its result is ignored */
    return (struct prepared_op *)op;
}

static struct prepared_op *prepare(struct device *base, const struct op_binding *binding,
                                   double *metrics, struct failure *failure) {
    struct cpu_device *device = (struct cpu_device *)base;
    (void)metrics;
    const struct operation *operation = binding->operation;
    const struct cpu_module *module = (const struct cpu_module *)binding->module;
    struct team team = launch_team(&operation->launch);
    if (module && !form_team(device, module, team, failure))
        return NULL;
    struct cpu_op *op = memory_new(1, sizeof *op);
    *op = (struct cpu_op){module, team, .region = operation->region};
    if (!module) {
        op->from = host_address(binding, &operation->arguments.items[0]);
        op->to = host_address(binding, &operation->arguments.items[1]);
        return (struct prepared_op *)op;
    }
    if (binary_is_python(binding->binary))
        return prepare_python(op, binding, failure);
    op->entry = module->library.entry;
    op->timed_entry = module->library.timed_entry;
    packed_arguments_init(&op->arguments, operation, binding->binary);
    EACH(handle, op->arguments.handles)
        if (handle->argument->kind == ARGUMENT_BUFFER)
            *handle->value = (uintptr_t)host_address(binding, handle->argument);
    return (struct prepared_op *)op;
}

static void discard(struct device *base, struct prepared_op *prepared) {
    struct cpu_op *op = (struct cpu_op *)prepared;
    (void)base;
    packed_arguments_release(&op->arguments);
    python_call_free(op->python);
    free(op);
}

static bool start_timing(struct device *base, enum timer timer, struct timer_info *timer_info,
                         struct failure *failure) {
    struct cpu_device *device = (struct cpu_device *)base;
    (void)timer, (void)failure;
    base->times_us.count = 0;
    device->needs_team = false;
    *timer_info = device->timer_info;
    return true;
}

static void get_ready(const struct cpu_device *device) {
    team_wake(&device->openmp, device->team.threads);
    clock_ns(); /* brings the clock's own code and data back into the cache */
}

static void poison_stacks(struct device *base, uint32_t word) {
    struct cpu_device *device = (struct cpu_device *)base;
    device->has_poison = true;
    device->poison = word;
}

/* stack_poison cannot fill its own frame, so the kernel's starts below that. */
__attribute__((noinline, no_sanitize_address)) static void call_lower(const struct cpu_op *op) {
    char gap[512];
    op->entry(op->arguments.values.items);
    __asm__ volatile("" : : "r"(gap) : "memory");
}

/* malloc fills what it hands out with the complement of the lowest byte that it is given. */
static void call_poisoned(struct cpu_device *device, const struct cpu_op *op) {
    mallopt(M_PERTURB, (int)(0x100 | ~device->poison >> 24));
    team_poison_stacks(&device->openmp, device->team.threads, device->poison);
    stack_poison(device->poison);
    call_lower(op);
    mallopt(M_PERTURB, 0);
    device->has_poison = false;
}

static bool enqueue(struct device *base, struct prepared_op *prepared, unsigned timed_calls,
                    struct failure *failure) {
    struct cpu_device *device = (struct cpu_device *)base;
    struct cpu_op *op = (struct cpu_op *)prepared;
    const struct cpu_module *module = op->module;
    /* An earlier job's team would be woken for each sample, and spin on this kernel's cores. */
    if (!device->needs_team)
        team_stop(&device->openmp);
    if (!module) {
        host_copy(op->to, op->from, &op->region);
        return true;
    }
    if ((op->team.threads != device->team.threads || op->team.pinning != device->team.pinning) &&
        !form_team(device, module, op->team, failure))
        return false;
    fesetenv(&module->library.environment);
    if (timed_calls) {
        get_ready(device);
        double time_us = time_calls_us(op->timed_entry, op->arguments.values.items, timed_calls);
        fesetenv(FE_DFL_ENV);
        LIST_ADD(NULL, base->times_us, (time_us - device->timer_info.overhead_us) / timed_calls);
    } else {
        if (device->has_poison)
            call_poisoned(device, op);
        else
            op->entry(op->arguments.values.items);
        fesetenv(FE_DFL_ENV);
    }
    if (!op->python)
        return true;
    if (!python_call_succeeded(op->python, failure))
        return false;
    python_call_move_results(op->python);
    return true;
}

/* Operations run one after another, which is an order that every stream allows. */
static bool order(struct device *base, unsigned stream, unsigned earlier, struct failure *failure) {
    (void)base, (void)stream, (void)earlier, (void)failure;
    return true;
}

static bool begin_span(struct device *base, bool is_timed, struct failure *failure) {
    struct cpu_device *device = (struct cpu_device *)base;
    (void)is_timed, (void)failure;
    get_ready(device);
    device->span_start_ns = clock_ns();
    return true;
}

static bool end_span(struct device *base, bool is_timed, struct failure *failure) {
    struct cpu_device *device = (struct cpu_device *)base;
    (void)failure;
    double time_us = clock_ms_since(device->span_start_ns) * 1e3;
    if (is_timed)
        LIST_ADD(NULL, base->times_us, time_us - device->timer_info.overhead_us);
    return true;
}

static bool wait_for(struct device *base, struct failure *failure) {
    (void)base, (void)failure;
    return true;
}

static bool collect(struct device *base, double *times_us, size_t count,
                    struct timer_info *timer_info, struct failure *failure) {
    (void)timer_info;
    return device_take_times(base, times_us, count, failure);
}

const struct driver cpu_driver = {
    .probe = probe,
    .open = open_device,
    .close = device_free,
    .load = load,
    .alloc = alloc,
    .free = free_memory,
    .check_pages = check_pages,
    .set_symbol = set_symbol,
    .prepare = prepare,
    .discard = discard,
    .start_timing = start_timing,
    .poison_stacks = poison_stacks,
    .enqueue = enqueue,
    .wait = wait_for,
    .order = order,
    .begin_span = begin_span,
    .end_span = end_span,
    .collect = collect,
    .count = perf_count,
};
