#include "worker/verify/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "worker/device/builtin_kernels.h"
#include "worker/verify/check_function.h"
#include "worker/verify/late_writes.h"
#include "worker/verify/outputs.h"
#include "worker/verify/unwritten.h"

struct matching {
    const unsigned char *bytes, *wanted;
    _Atomic bool differs;
};

static void match_part(void *argument, size_t part, size_t start, size_t end) {
    (void)part;
    struct matching *matching = argument;
    if (memcmp(matching->bytes + start, matching->wanted + start, end - start) != 0)
        matching->differs = true;
}

/* Counts the changed elements in `size` bytes from `offset`, where 0 is the buffer's first element.
 * Sets `first` to the index of the first changed one. */
static size_t count_changed(struct thread_pool *pool, const struct device_buffer *buffer,
                            const unsigned char *elements, ptrdiff_t offset,
                            const unsigned char *wanted, size_t size, ptrdiff_t *first) {
    size_t width = dtypes[buffer->info.type].size, changed = 0;
    struct matching matching = {elements + offset, wanted, false};
    thread_pool_for(pool, size, 2, match_part, &matching);
    for (size_t at = 0; matching.differs && at < size; at += width)
        if (memcmp(matching.bytes + at, wanted + at, width) != 0 && !changed++)
            *first = (offset + (ptrdiff_t)at) / (ptrdiff_t)width;
    return changed;
}

static bool check_buffer_unchanged(struct execution *exec, struct device_buffer *buffer,
                                   struct failure *failure) {
    const struct memory *memory = buffer->memory;
    const struct buffer *info = &buffer->info;
    const unsigned char *elements = device_buffer_fetch(buffer, failure),
                        *guards = buffer->guards +
                                  device_buffer_guard_offset(buffer, buffer->guard_pattern);
    if (!elements)
        return false;
    ptrdiff_t first = 0, width = (ptrdiff_t)dtypes[info->type].size;
    size_t changed = count_changed(NULL, buffer, elements, (ptrdiff_t)memory->size,
                                   guards + memory->front, memory->back, &first);
    changed += count_changed(NULL, buffer, elements, -(ptrdiff_t)memory->front, guards,
                             memory->front, &first);
    if (changed) {
        failure_set(failure, STATUS_WRONG,
                    "%s was written, outside its %zu elements: it is %s; %zu guard %s%s changed",
                    device_buffer_element(buffer, first).text, buffer->declared.count,
                    element_text(info->type, elements + first * width, 0).text, changed,
                    device_buffer_unit(buffer), changed == 1 ? "" : "s");
        failure->is_fatal = true; /* other writes may have gone further */
        return false;
    }
    const unsigned char *before = buffer_data_initial(buffer->current);
    if (info->role != ROLE_IN)
        return true;
    uint64_t hash = thread_pool_hash(exec->pool, elements, memory->size);
    if (hash != buffer->current->passed_hash)
        changed = count_changed(exec->pool, buffer, elements, 0, before, memory->size, &first);
    buffer->current->passed_hash = changed ? 0 : hash;
    return !changed || failure_set(failure, STATUS_WRONG,
                                   "the input %s changed from %s to %s; %zu of %zu %ss changed (a "
                                   "result needs role: out or inout)",
                                   device_buffer_element(buffer, first).text,
                                   element_text(info->type, before, (size_t)first).text,
                                   element_text(info->type, elements, (size_t)first).text, changed,
                                   info->count, device_buffer_unit(buffer));
}

static bool check_unchanged_on_host(struct execution *exec, const struct device_check *checks,
                                    struct failure *failure) {
    struct device_context *context = exec->context;
    for (size_t i = 0; i < context->buffers.count; i++)
        if (!checks[i].inputs_and_guards_ok &&
            !check_buffer_unchanged(exec, context->buffers.items[i], failure))
            return false;
    exec->inputs_and_guards_ok = true;
    return true;
}

bool check_inputs_and_guards(struct execution *exec, struct failure *failure) {
    if (exec->inputs_and_guards_ok)
        return true;
    struct device_check *checks = memory_new(exec->context->buffers.count, sizeof *checks);
    bool ok = builtin_check(exec->context, false, true, checks, failure) &&
              check_unchanged_on_host(exec, checks, failure);
    free(checks);
    return ok;
}

bool check_and_load_input(struct execution *exec, size_t input, struct failure *failure) {
    bool is_same = input == exec->input;
    return check_inputs_and_guards(exec, failure) &&
           execution_load_input(exec, input, exec->guard_pattern + !is_same, is_same, failure);
}

static bool check_written(struct execution *exec, struct failure *failure) {
    struct device_context *context = exec->context;
    index_list *unwritten = memory_new(context->buffers.count, sizeof *unwritten);
    bool ok = find_unwritten(exec, unwritten, failure);
    for (size_t i = 0; i < context->buffers.count; i++) {
        const struct device_buffer *buffer = context->buffers.items[i];
        if (ok && unwritten[i].count)
            ok = failure_set(failure, STATUS_WRONG,
                             "%s is unwritten, as are %zu of its %zu %ss in all",
                             device_buffer_element(buffer, (ptrdiff_t)unwritten[i].items[0]).text,
                             unwritten[i].count, buffer->info.count, device_buffer_unit(buffer));
        free(unwritten[i].items);
    }
    free(unwritten);
    return ok;
}

static bool check_values(struct execution *exec, struct device_check *checks,
                         struct failure *failure) {
    struct device_context *context = exec->context;
    double *max_error = &exec->measurement->metrics[METRIC_MAX_ERROR];
    for (size_t i = 0; i < context->buffers.count; i++) {
        struct device_buffer *buffer = context->buffers.items[i];
        bool is_compared = buffer->current->check == CHECK_EXPECTED;
        if (is_compared && !checks[i].output_is_right &&
            !output_compare(exec, buffer, &checks[i].max_error, failure))
            return false;
        if ((!is_compared || checks[i].max_error > 0) && !output_check_bools(buffer, failure))
            return false;
        if (is_compared && exec->input == FIRST_INPUT)
            *max_error = fmax(*max_error, checks[i].max_error);
    }
    return !exec->check || job_input(exec->job, exec->input).is_only_timed ||
           check_function_call(exec, failure);
}

static bool may_be_unwritten(const struct device_context *context,
                             const struct device_check *checks) {
    for (size_t i = 0; i < context->buffers.count; i++)
        if (context->buffers.items[i]->current->check == CHECK_WRITTEN &&
            !checks[i].output_is_right)
            return true;
    return false;
}

bool check_launch(struct execution *exec, bool with_inputs_and_guards, struct failure *failure) {
    struct device_context *context = exec->context;
    struct late_writes late_writes = late_writes_begin(exec);
    struct device_check *checks = memory_new(context->buffers.count, sizeof *checks);
    bool ok = builtin_check(context, true, with_inputs_and_guards, checks, failure) &&
              (!with_inputs_and_guards || check_unchanged_on_host(exec, checks, failure)) &&
              check_values(exec, checks, failure);
    ok = late_writes_end(exec, &late_writes, ok, failure) &&
         (!may_be_unwritten(context, checks) || check_written(exec, failure));
    /* A stray write is the more likely cause of a wrong output, and the more serious one. */
    if (!ok && !with_inputs_and_guards && failure->status == STATUS_WRONG && !failure->is_fatal)
        check_inputs_and_guards(exec, failure);
    exec->pattern += ok && !job_input(exec->job, exec->input).is_only_timed;
    free(checks);
    return ok;
}

/* A kernel with a stack or shared memory is launched once for each poison pattern. On a GPU, the
 * driver tells which kernels have such memory. */
bool check_first_launches(struct execution *exec, struct failure *failure) {
    const struct device_context *context = exec->context;
    bool sees_poison = context->driver->poison_stacks || exec->shared_bytes > 0 ||
                       (context->info.traits.reports_private_memory && exec->has_private_memory);
    for (unsigned launch = 0; launch < (sees_poison ? PATTERN_COUNT : 1); launch++) {
        if (!execution_launch_filled(exec, private_poison(launch), failure))
            return false;
        if (!check_launch(exec, false, failure))
            return check_explain(exec, private_poison(launch), failure);
    }
    return true;
}

/* What a launch finds in memory that it should not read. */
struct surroundings {
    unsigned guard_pattern, pattern;
    uint32_t private_word;
};

/* Launches on the first input. A fatal failure replaces the one that is being explained. */
static bool passes_in(struct execution *exec, struct surroundings surroundings,
                      struct failure *failure) {
    struct failure again = {0};
    enum need need = exec->measurement->need;
    exec->pattern = surroundings.pattern;
    bool ok = !failure->is_fatal && check_inputs_and_guards(exec, &again) &&
              execution_load_input(exec, FIRST_INPUT, surroundings.guard_pattern, false, &again) &&
              execution_launch_filled(exec, surroundings.private_word, &again) &&
              check_launch(exec, true, &again);
    exec->measurement->need = need;
    if (!ok && again.is_fatal)
        *failure = again;
    return ok;
}

/* Tries each of the failed launch's patterns alone. Returns NULL if none causes the failure. */
static const char *find_cause(struct execution *exec, struct surroundings failed,
                              struct failure *failure) {
    if (!passes_in(exec, (struct surroundings){0}, failure))
        return NULL;
    if (failed.private_word &&
        !passes_in(exec, (struct surroundings){.private_word = failed.private_word}, failure))
        return "shared, local or stack memory that it has not written";
    if (failed.guard_pattern &&
        !passes_in(exec, (struct surroundings){.guard_pattern = failed.guard_pattern}, failure))
        return "the guards around the inputs, so it reads outside a buffer";
    if (failed.pattern &&
        !passes_in(exec, (struct surroundings){.pattern = failed.pattern}, failure))
        return "what the output held before the launch";
    return NULL;
}

bool check_explain(struct execution *exec, uint32_t private_word, struct failure *failure) {
    size_t input = exec->input;
    bool is_first = exec->pattern == 0;
    struct surroundings failed = {exec->guard_pattern % PATTERN_COUNT,
                                  exec->pattern % PATTERN_COUNT, private_word};
    bool may_launch =
        failure->status == STATUS_WRONG && exec->inputs_and_guards_ok && !exec->knows_cause;
    const char *cause = may_launch ? find_cause(exec, failed, failure) : NULL;
    exec->context->heartbeat->input = input;
    if (cause && !failure->is_fatal) {
        failure_explain(failure, ". The result depends on %s", cause);
        exec->measurement->need = NEED_NOTHING;
    } else if (input_differs(exec->job, input)) {
        input_explain(exec->job, input, !exec->knows_cause, failure);
    } else if (failure->status == STATUS_WRONG && !is_first) {
        failure_explain(failure, ", though the first launch was right");
    }
    return false;
}
