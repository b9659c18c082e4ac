#include "worker/measure/ceilings.h"

#include <math.h>
#include <string.h>

#include "backend/api/builtin_programs.h"
#include "backend/api/monitor.h"
#include "base/clock.h"
#include "worker/device/evict.h"

/* As in ceiling.cl. TENSORS has a program of its own. */
enum ceiling_test { FILL, COPY, UPDATE, READ, FLOATS, DOUBLES, TENSORS };
enum { FROM, TO, RESULTS, MEMORY_COUNT };
enum { GPU_BLOCK = 256, GPU_BLOCKS_PER_UNIT = 64, WIDEST_VECTOR = 64, STREAMS = 4 };
/* The bytes of each buffer that one CPU thread handles in a launch. That takes about a millisecond,
 * so some launches fit between the time slices of other programs. */
enum { HOST_WINDOW_BYTES = 6 << 20 };
/* A launch on the host is disturbed if its threads wait for cores for this share of its time. */
static const double WAITING_SHARE = 0.1;
/* How many undisturbed launches a test wants, and how many launches it may take in all. Slow
 * launches, such as lavapipe's, are all disturbed on a busy machine, so there is a time limit too.
 */
enum { GPU_TRIES = 3, HOST_TRIES = 8, MAX_LAUNCHES = 48, MAX_RETRYING_MS = 250 };
static const uint32_t FACTOR = 2654435761U;

struct ceiling_bench {
    struct device_context *context;
    const struct loaded_program *program;
    struct timer_info timer_info;
    struct launch launch;
    size_t workers;
    size_t window_words, window_count; /* of each buffer */
    uint32_t updates;                  /* how often UPDATE has passed over the buffers */
    struct buffer buffers[MEMORY_COUNT];
    struct memory *memories[MEMORY_COUNT];
    uint32_t *results;
    bool was_busy; /* every launch of some test was disturbed */
};

static bool is_arithmetic(enum ceiling_test test) {
    return test >= FLOATS;
}

static struct argument word(size_t value) {
    return (struct argument){ARGUMENT_SCALAR, "", .type = TYPE_UINT32, .scalar = value};
}

static struct argument pointer(size_t buffer) {
    return (struct argument){ARGUMENT_BUFFER, "", .buffer = buffer};
}

static size_t buffer_words(const struct ceiling_bench *bench) {
    return bench->window_words * bench->window_count;
}

struct launch_timing {
    double least_us;
    unsigned launches, undisturbed;
};

static bool time_launch(struct ceiling_bench *bench, struct prepared_op *kernel,
                        struct launch_timing *timing, struct failure *failure) {
    const struct device_context *context = bench->context;
    monitor_hold_clock(context->monitor);
    double time_us,
        waited_us = context->info.traits.has_own_cores ? 0 : monitor_waiting_us(context->monitor);
    if (!context->driver->enqueue(context_device(context), kernel, 1, failure) ||
        !context_wait(context, failure) ||
        !context->driver->collect(context_device(context), &time_us, 1, &bench->timer_info,
                                  failure))
        return false;
    timing->launches++;
    timing->undisturbed +=
        context->info.traits.has_own_cores ||
        monitor_waiting_us(context->monitor) - waited_us < WAITING_SHARE * time_us;
    timing->least_us = fmin(timing->least_us, time_us);
    return true;
}

/* Launches once. The launch is timed unless `timing` is NULL. */
static bool launch(struct ceiling_bench *bench, enum ceiling_test test, size_t start, size_t amount,
                   struct launch_timing *timing, struct failure *failure) {
    const struct driver *driver = bench->context->driver;
    struct device *device = context_device(bench->context);
    struct argument arguments[] = {word(test),
                                   pointer(FROM),
                                   pointer(TO),
                                   pointer(RESULTS),
                                   word(start),
                                   word(amount),
                                   word(is_arithmetic(test) ? 1 : FACTOR),
                                   word(bench->workers)};
    struct operation operation = {.arguments = {arguments, COUNT_OF(arguments), 0},
                                  .launch = bench->launch};
    const struct binary *binary = &bench->program->binary;
    struct op_binding binding = {bench->program->module, binary,
                                 binary->entry,          &operation,
                                 bench->buffers,         .memories = bench->memories};
    struct prepared_op *kernel = driver->prepare(device, &binding, NULL, failure);
    if (!kernel)
        return false;
    bool ok = timing ? time_launch(bench, kernel, timing, failure)
                     : driver->enqueue(device, kernel, 0, failure) && driver->wait(device, failure);
    driver->discard(device, kernel);
    return ok;
}

/* Launches once for each window of the buffers, or just once for arithmetic. */
static bool pass(struct ceiling_bench *bench, enum ceiling_test test, size_t amount,
                 struct launch_timing *timing, struct failure *failure) {
    for (size_t window = 0; window < (is_arithmetic(test) ? 1 : bench->window_count); window++)
        if (!launch(bench, test, window * amount, amount, timing, failure))
            return false;
    bench->updates += test == UPDATE;
    return true;
}

/* Finds the least time of a launch. An untimed pass first puts the caches in this test's state. */
static bool time_least(struct ceiling_bench *bench, enum ceiling_test test, size_t amount,
                       double *least_us, struct failure *failure) {
    struct launch_timing timing = {.least_us = INFINITY};
    unsigned tries = bench->context->info.traits.has_own_cores ? GPU_TRIES : HOST_TRIES;
    bool ok = pass(bench, test, amount, NULL, failure);
    int64_t start_ns = clock_ns();
    while (ok && timing.undisturbed < tries && timing.launches < MAX_LAUNCHES &&
           (timing.launches < tries || clock_ms_since(start_ns) < MAX_RETRYING_MS))
        ok = pass(bench, test, amount, &timing, failure);
    bench->was_busy |= !timing.undisturbed;
    *least_us = timing.least_us;
    return ok;
}

static bool fetch_results(struct ceiling_bench *bench, struct failure *failure) {
    struct memory *memory = bench->memories[RESULTS];
    if (!memory->host)
        return bench->context->driver->read(context_device(bench->context), memory, memory->front,
                                            bench->results, memory->size, failure);
    memcpy(bench->results, memory->host + memory->front, memory->size);
    return true;
}

static bool fail_check(struct failure *failure) {
    return failure_set(failure, STATUS_WRONG, "the kernel that measures them gave a wrong result");
}

/* Takes the fastest of copying, updating in place and reading. The final sum shows that all three
 * did their whole work. */
static bool measure_memory(struct ceiling_bench *bench, double *rates, struct failure *failure) {
    double copy_us, update_us, read_us;
    size_t window = bench->window_words, words = buffer_words(bench);
    if (!launch(bench, FILL, 0, words, NULL, failure) ||
        !time_least(bench, COPY, window, &copy_us, failure) ||
        !time_least(bench, UPDATE, window, &update_us, failure) ||
        !time_least(bench, READ, window, &read_us, failure) || !fetch_results(bench, failure))
        return false;
    uint32_t sum = 0;
    for (size_t worker = 0; worker < bench->workers; worker++)
        sum += bench->results[worker];
    double kilobytes = 2 * (double)(window * sizeof sum) / 1e3;
    rates[CEILING_COPY] = kilobytes / copy_us;
    rates[CEILING_MEMORY] = kilobytes / fmin(fmin(copy_us, read_us), update_us / 2);
    return sum ==
               (uint32_t)(words * (words - 1)) * FACTOR + (uint32_t)(2 * words) * bench->updates ||
           fail_check(failure);
}

/* Each worker counts its multiply-adds by their effect. All must give the same count. */
static bool measure_arithmetic(struct ceiling_bench *bench, enum ceiling_test test,
                               double *gflop_per_s, struct failure *failure) {
    size_t steps = test == TENSORS                                    ? 1 << 8
                   : bench->context->info.traits.has_parallel_threads ? 1 << 10
                                                                      : 1 << 19;
    double time_us;
    if (!time_least(bench, test, steps, &time_us, failure) || !fetch_results(bench, failure))
        return false;
    uint32_t done = bench->results[0];
    bool is_right = done && done % steps == 0;
    for (size_t worker = 0; worker < bench->workers; worker++)
        is_right &= bench->results[worker] == done;
    *gflop_per_s = 2 * (double)done * (double)bench->workers / time_us / 1e3;
    return is_right || fail_check(failure);
}

static bool measure_tensor_cores(struct ceiling_bench *bench, enum dtype type, struct arena *arena,
                                 double *gflop_per_s, struct failure *failure) {
    const struct device_info *info = &bench->context->info;
    struct program program = tensor_ceiling_program(arena, backends[info->backend], info, type);
    bench->program = context_load(bench->context, program_key(&program), failure);
    return bench->program && measure_arithmetic(bench, TENSORS, gflop_per_s, failure);
}

static void choose_sizes(struct ceiling_bench *bench, size_t threads) {
    const struct device_info *info = &bench->context->info;
    size_t units = info->limits[LIMIT_COMPUTE_UNITS], block = 1, grid = 1;
    if (info->traits.has_parallel_threads)
        block = GPU_BLOCK < info->max_block[0] ? GPU_BLOCK : info->max_block[0];
    if (backends[info->backend]->has_grids)
        grid = info->traits.has_parallel_threads ? units * GPU_BLOCKS_PER_UNIT : units;
    bench->launch = (struct launch){{block, 1, 1}, {grid, 1, 1}, .threads = threads};
    bench->workers = backends[info->backend]->has_grids ? block * grid : threads;
    /* The size of each buffer. It is larger on a GPU, so that a launch's start and end matter
     * little. */
    double bytes = info->traits.has_own_memory
                       ? 0x1p30
                       : fmin(fmax(2 * (double)info->last_level_bytes, 0x1p26), 0x1p31);
    bytes = fmin(bytes, (double)info->limits[LIMIT_MEMORY_BYTES] / 16);
    bytes = fmin(bytes, (double)info->largest_buffer_bytes / 2);
    size_t cores = backends[info->backend]->has_grids ? units : threads;
    double windows = ceil(bytes / (double)cores / HOST_WINDOW_BYTES);
    bench->window_count = info->traits.has_own_cores ? 1 : (size_t)fmax(windows, 1);
    size_t step =
        bench->workers * WIDEST_VECTOR * (info->traits.has_parallel_threads ? 1 : STREAMS);
    bench->window_words = round_up((size_t)bytes / bench->window_count, step) / sizeof(uint32_t);
}

static bool allocate(struct ceiling_bench *bench, struct arena *arena, struct failure *failure) {
    bench->results = arena_new(arena, bench->workers, sizeof *bench->results);
    for (size_t i = 0; i < MEMORY_COUNT; i++) {
        bench->buffers[i] = (struct buffer){"ksweep's own", TYPE_UINT32,
                                            i == RESULTS ? bench->workers : buffer_words(bench),
                                            .role = ROLE_SCRATCH};
        if (!(bench->memories[i] = bench->context->driver->alloc(context_device(bench->context),
                                                                 &bench->buffers[i], failure)))
            return false;
    }
    return true;
}

static bool gpu_is_shared(struct device_context *context) {
    monitor_begin(context->monitor);
    return monitor_end(context->monitor).warnings & WARNING_BIT(WARNING_BUSY_DEVICE);
}

bool ceiling_measure(struct device_context *context, size_t threads, struct arithmetic arithmetic,
                     struct arena *arena, struct measurement *measurement,
                     struct failure *failure) {
    struct program program =
        ceiling_program(arena, backends[context->info.backend], &context->info);
    struct ceiling_bench bench = {context,
                                  .program = context_load(context, program_key(&program), failure)};
    double rates[CEILING_COUNT] = {NAN, NAN, NAN, NAN, NAN};
    choose_sizes(&bench, threads);
    /* Arithmetic is the first to gain from raised clocks, so it comes last. */
    bool ok = bench.program &&
              context->driver->start_timing(context_device(context), TIMER_EVENTS,
                                            &bench.timer_info, failure) &&
              allocate(&bench, arena, failure) && warm_device(context, failure) &&
              measure_memory(&bench, rates, failure) &&
              measure_arithmetic(&bench, FLOATS, &rates[CEILING_FLOAT], failure) &&
              (!context->info.has_double ||
               measure_arithmetic(&bench, DOUBLES, &rates[CEILING_DOUBLE], failure)) &&
              (!arithmetic.is_tensor || measure_tensor_cores(&bench, arithmetic.type, arena,
                                                             &rates[CEILING_TENSOR], failure));
    for (size_t i = 0; i < MEMORY_COUNT && bench.memories[i] && (ok || !failure->is_fatal); i++)
        context->driver->free(context_device(context), bench.memories[i]);
    for (enum ceiling_kind kind = 0; ok && kind < CEILING_COUNT; kind++)
        LIST_ADD(arena, measurement->readings, rates[kind]);
    if (ok && (context->info.traits.has_own_cores ? gpu_is_shared(context) : bench.was_busy))
        LIST_ADD(arena, measurement->notes,
                 arena_format(arena,
                              "On %s, the ceilings may be too low and the shares of them too high: "
                              "the device was busy while they were measured.",
                              backends[context->info.backend]->name));
    return ok;
}
