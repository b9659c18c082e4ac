#include "worker/device/builtin_kernels.h"

#include <stdlib.h>

#include "backend/api/builtin_programs.h"
#include "base/clock.h"
#include "job/buffer_init.h"

enum { BLOCK = 256, BLOCKS_PER_UNIT = 8, MAX_ARGUMENTS = 16, MAX_BUFFERS = 256 };

static const char *const entries[BUILTIN_COUNT] = {
    [BUILTIN_NOTHING] = "ks_nothing",
    [BUILTIN_READ] = "ks_read",
    [BUILTIN_POISON_PRIVATE] = "ks_poison_private",
    [BUILTIN_POISON_SHARED] = "ks_poison_shared",
    [BUILTIN_UNCHANGED] = "ks_unchanged",
    [BUILTIN_WRITTEN] = "ks_written",
    [BUILTIN_COMPARE] = "ks_compare",
};

/* Each block counts itself, so a check that never ran cannot look like one that found nothing. */
struct check_report {
    uint32_t finished_blocks, failed;
    float max_error;
};

struct buffer_reports {
    struct check_report output, inputs_and_guards;
};

/* How many poisoning blocks have started, and how many had when the first gave up waiting. */
struct meeting {
    uint32_t started, gave_up_at;
};

struct builtin_call {
    struct argument arguments[MAX_ARGUMENTS];
    struct memory *memories[MAX_ARGUMENTS];
    size_t count;
    unsigned stream;
    size_t shared_bytes;
};

static void add_scalar(struct builtin_call *call, enum dtype type, uint64_t bits) {
    call->arguments[call->count++] =
        (struct argument){ARGUMENT_SCALAR, "", .type = type, .scalar = bits};
}

static void add_number(struct builtin_call *call, size_t number) {
    add_scalar(call, TYPE_UINT64, number);
}

static void add_real(struct builtin_call *call, double real) {
    add_scalar(call, TYPE_DOUBLE,
               element_bits(TYPE_DOUBLE, (struct value){VALUE_REAL, .real = real}));
}

/* `offset` counts from the front guard. */
static void add_memory(struct builtin_call *call, struct memory *memory, size_t offset) {
    call->memories[call->count] = memory;
    call->arguments[call->count] = (struct argument){ARGUMENT_BUFFER, "", .buffer = call->count};
    call->count++;
    add_number(call, offset);
}

static struct launch geometry(const struct device_context *context, size_t items) {
    size_t block = BLOCK < context->info.max_block[0] ? BLOCK : context->info.max_block[0];
    block = items == 1 || !context->info.traits.has_parallel_threads ? 1 : block;
    size_t grid = round_up(items, block) / block,
           most = context->info.limits[LIMIT_COMPUTE_UNITS] * BLOCKS_PER_UNIT;
    return (struct launch){.block = {block, 1, 1}, .grid = {grid < most ? grid : most, 1, 1}};
}

static struct op_binding binding_of(const struct device_context *context,
                                    enum builtin_kernel kernel, const struct operation *operation) {
    return (struct op_binding){context->builtin_kernels->module, &context->builtin_kernels->binary,
                               entries[kernel], operation, .includes_guards = true};
}

/* Adds the number of blocks to *blocks, unless that is NULL. */
static bool launch(struct device_context *context, enum builtin_kernel kernel,
                   struct builtin_call *call, size_t items, bool is_timed, uint32_t *blocks,
                   struct failure *failure) {
    struct operation operation = {.stream = call->stream,
                                  .arguments = {call->arguments, call->count, 0},
                                  .launch = geometry(context, items)};
    operation.launch.shared_bytes = call->shared_bytes;
    struct op_binding binding = binding_of(context, kernel, &operation);
    binding.memories = call->memories;
    const struct driver *driver = context->driver;
    struct prepared_op **op = &context->builtin_ops[kernel];
    bool ok =
        (*op ? driver->rebind(context_device(context), *op, &binding, failure)
             : (*op = driver->prepare(context_device(context), &binding, NULL, failure)) != NULL) &&
        driver->enqueue(context_device(context), *op, is_timed, failure);
    if (blocks)
        *blocks += (uint32_t)operation.launch.grid[0];
    return ok;
}

bool builtin_load(struct device_context *context, struct failure *failure) {
    const struct backend *backend = backends[context->info.backend];
    for (size_t i = 1; i < context->group.count; i++)
        if (!builtin_load(context->group.items[i], failure))
            return false;
    if (context->builtin_kernels || !backend->builtin_kernels)
        return true;
    struct program program = builtin_kernels_program(&context->arena, backend, &context->info);
    const struct loaded_program *loaded = context_load(context, program_key(&program), failure);
    if (!loaded || !(context->check_reports = context_alloc(
                         context, MAX_BUFFERS * sizeof(struct buffer_reports), failure)))
        return false;
    context->builtin_kernels = loaded;
    return true;
}

op_binding_list builtin_bindings(struct device_context *context, struct arena *arena) {
    static const enum builtin_kernel usual[] = {BUILTIN_COMPARE, BUILTIN_UNCHANGED,
                                                BUILTIN_POISON_PRIVATE, BUILTIN_READ};
    op_binding_list bindings = {0};
    if (!builtin_load(context, &(struct failure){0}) || !context->builtin_kernels)
        return bindings;
    struct operation *operation = arena_new(arena, 1, sizeof *operation);
    operation->launch = geometry(context, BLOCK);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        LIST_ADD(arena, bindings, binding_of(context, usual[i], operation));
    return bindings;
}

bool builtin_launch_empty(struct device_context *context, bool is_timed, struct failure *failure) {
    return launch(context, BUILTIN_NOTHING, &(struct builtin_call){0}, 1, is_timed, NULL, failure);
}

bool builtin_launch_read(struct device_context *context, struct memory *memory,
                         struct failure *failure) {
    struct builtin_call call = {0};
    add_memory(&call, memory, memory->front);
    add_number(&call, memory->size);
    return launch(context, BUILTIN_READ, &call, memory->size, false, NULL, failure);
}

/* A CPU driver gives each of its threads a stack and shared memory, so there the blocks wait until
 * every thread has one. On a busy machine they may give up first, and the launch is repeated. If
 * they still do after a second, the driver has fewer threads than it says. */
static bool launch_poison(struct device_context *context, enum builtin_kernel kernel,
                          struct builtin_call *call, struct failure *failure) {
    enum { ALL_BLOCKS = 1 << 30 };
    struct memory *report = context->check_reports;
    size_t threads = context->info.limits[LIMIT_COMPUTE_UNITS] - context->absent_threads, most = 0;
    bool must_meet = !context->info.traits.has_own_cores && report->host && threads > 1;
    add_memory(call, report, 0);
    add_number(call, must_meet ? threads : 0);
    if (!must_meet)
        return launch(context, kernel, call, ALL_BLOCKS, false, NULL, failure);
    struct meeting *meeting = (struct meeting *)(report->host + report->front);
    for (int64_t deadline = clock_ns_after(1); !most || clock_ns() < deadline;) {
        *meeting = (struct meeting){0};
        if (!launch(context, kernel, call, ALL_BLOCKS, false, NULL, failure) ||
            !context_wait(context, failure))
            return false;
        if (!meeting->gave_up_at)
            return true;
        most = meeting->gave_up_at > most ? meeting->gave_up_at : most;
    }
    context->absent_threads += threads - most;
    return true;
}

/* A GPU places a kernel's shared memory anywhere in what a multiprocessor has, so all of that is
 * filled. A CPU driver uses it from the start. */
bool builtin_launch_poison(struct device_context *context, unsigned stream, uint32_t word,
                           size_t shared_bytes, bool has_private_memory, struct failure *failure) {
    enum { SPARE_BYTES = 1024 };
    bool is_dynamic = backends[context->info.backend]->has_dynamic_shared;
    size_t most = context->info.limits[LIMIT_SHARED_BYTES] - (is_dynamic ? 0 : SPARE_BYTES),
           size = 2 * shared_bytes + SPARE_BYTES;
    size = context->info.traits.has_own_cores || size > most ? most : size;
    struct builtin_call of_private = {.stream = stream},
                        of_shared = {.stream = stream, .shared_bytes = is_dynamic ? size : 0};
    if (!is_dynamic)
        of_shared.arguments[of_shared.count++] =
            (struct argument){ARGUMENT_LOCAL, "", .local_bytes = size};
    add_number(&of_shared, size / sizeof word);
    add_number(&of_shared, word);
    add_number(&of_private, word);
    return (!has_private_memory ||
            launch_poison(context, BUILTIN_POISON_PRIVATE, &of_private, failure)) &&
           (!shared_bytes || launch_poison(context, BUILTIN_POISON_SHARED, &of_shared, failure));
}

/* Starts a call with three arguments: a report, the buffer's elements, and what to compare them
 * with. */
static struct builtin_call call_for(struct device_context *context, size_t report_offset,
                                    const struct device_buffer *buffer, struct memory *other) {
    struct builtin_call call = {0};
    add_memory(&call, context->check_reports, context->check_reports->front + report_offset);
    add_memory(&call, buffer->memory, buffer->memory->front);
    add_memory(&call, other, other->front);
    return call;
}

/* Checks that an input's elements, and any buffer's guards, are unchanged. */
static bool launch_unchanged(struct device_context *context, size_t report_offset,
                             const struct device_buffer *buffer, uint32_t *blocks,
                             struct failure *failure) {
    const struct memory *memory = buffer->memory;
    bool is_input = buffer->info.role == ROLE_IN;
    struct memory *initial = is_input ? buffer->current->initial[0].device : buffer->device_guards;
    if (!initial)
        return true;
    struct builtin_call call = call_for(context, report_offset, buffer, initial);
    add_memory(&call, buffer->device_guards,
               buffer->device_guards->front +
                   device_buffer_guard_offset(buffer, buffer->guard_pattern));
    const size_t sizes[] = {memory->front, memory->size, memory->back, is_input ? memory->size : 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        add_number(&call, sizes[i]);
    return launch(context, BUILTIN_UNCHANGED, &call, FRONT_GUARD_BYTES + sizes[3] / 16, false,
                  blocks, failure);
}

static bool launch_output(struct device_context *context, size_t report_offset,
                          const struct device_buffer *buffer, uint32_t *blocks,
                          struct failure *failure) {
    const struct dtype_info *type = &dtypes[buffer->info.type];
    const struct buffer_data *current = buffer->current;
    struct memory *values = current->device_values,
                  *mask = current->device_mask ? current->device_mask : values;
    struct memory *other = current->check == CHECK_WRITTEN ? current->initial[0].device : values;
    if (!other)
        return true;
    struct builtin_call call = call_for(context, report_offset, buffer, other);
    if (values) {
        add_memory(&call, mask, mask->front);
        add_number(&call, current->device_mask != NULL);
    }
    add_number(&call, buffer->info.count);
    add_number(&call, type->size);
    if (values) {
        add_number(&call, (size_t)type->digits);
        add_number(&call, (size_t)type->is_signed << (8 * type->size - 1));
        add_number(&call, current->expected.is_complex);
        add_real(&call, current->expected.rtol);
        add_real(&call, current->expected.atol);
    }
    return launch(context, values ? BUILTIN_COMPARE : BUILTIN_WRITTEN, &call,
                  buffer->info.count + 1, false, blocks, failure);
}

static bool passed(const struct check_report *found, const struct check_report *wanted) {
    return wanted->finished_blocks && found->finished_blocks == wanted->finished_blocks &&
           !found->failed;
}

/* Checks those of the buffers of `first` that are on the device of `context`. */
static bool check_on(struct device_context *context, const struct device_context *first,
                     bool with_outputs, bool with_inputs_and_guards, struct device_check *checks,
                     struct failure *failure) {
    size_t count = first->buffers.count < MAX_BUFFERS ? first->buffers.count : MAX_BUFFERS;
    size_t size = count * sizeof(struct buffer_reports);
    if (!context->check_reports || !context->info.traits.has_own_memory ||
        !LIST_ANY(buffer, first->buffers, (*buffer)->context == context))
        return true;
    struct buffer_reports *wanted = memory_new(2, size), *found = wanted + count;
    bool ok = context->driver->fill(context_device(context), context->check_reports,
                                    context->check_reports->front, 0, size, failure);
    for (size_t i = 0; ok && i < count; i++) {
        const struct device_buffer *buffer = first->buffers.items[i];
        size_t at = i * sizeof *wanted;
        if (buffer->context != context || !buffer->device_guards)
            continue;
        if (with_outputs)
            ok = launch_output(context, at, buffer, &wanted[i].output.finished_blocks, failure);
        if (ok && with_inputs_and_guards)
            ok = launch_unchanged(context, at + sizeof(struct check_report), buffer,
                                  &wanted[i].inputs_and_guards.finished_blocks, failure);
    }
    ok = ok && context->driver->read(context_device(context), context->check_reports,
                                     context->check_reports->front, found, size, failure);
    for (size_t i = 0; ok && i < count; i++)
        if (first->buffers.items[i]->context == context)
            checks[i] = (struct device_check){
                passed(&found[i].output, &wanted[i].output),
                passed(&found[i].inputs_and_guards, &wanted[i].inputs_and_guards),
                found[i].output.max_error};
    free(wanted);
    return ok;
}

bool builtin_check(struct device_context *context, bool with_outputs, bool with_inputs_and_guards,
                   struct device_check *checks, struct failure *failure) {
    EACH(each, context->group)
        if (!check_on(*each, context, with_outputs, with_inputs_and_guards, checks, failure))
            return false;
    return true;
}
