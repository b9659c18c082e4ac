#include "worker/verify/check_function.h"

#include <stdlib.h>
#include <string.h>

#include "backend/api/host_call.h"
#include "backend/api/pages.h"
#include "worker/verify/python_check.h"

struct check_function {
    struct host_library library;
    struct packed_arguments arguments;
    struct python_check python; /* in place of those two, if it has a process */
    struct memory *copies; /* one for each of the check's buffers; unmapped if it is not passed */
    size_t copy_count;
};

static bool map_copies(struct check_function *check, const struct job *job,
                       struct failure *failure) {
    EACH_LEAF(argument, job->operations.items->arguments) {
        struct memory *copy = &check->copies[argument->buffer];
        if (argument->kind == ARGUMENT_BUFFER && !copy->host &&
            !pages_map(copy, buffer_bytes(&job->buffers.items[argument->buffer]), failure))
            return false;
    }
    return true;
}

static bool load_library(struct check_function *check, const struct op_binding *binding,
                         const char *path, struct failure *failure) {
    if (!binary_accepts(binding->binary, binding->operation, binding->buffers, failure))
        return false;
    if (!binding->binary->returns_integer)
        return failure_set(failure, STATUS_COMPILE_ERROR,
                           "the function must return an int, which is 0 if the outputs are right");
    packed_arguments_init(&check->arguments, binding->operation, NULL);
    EACH(handle, check->arguments.handles)
        if (handle->argument->kind == ARGUMENT_BUFFER)
            *handle->value = (uintptr_t)host_address(binding, handle->argument);
    return host_library_init(&check->library, path, failure);
}

static bool load(struct execution *exec, struct check_function *check, struct failure *failure) {
    const struct job *job = exec->job->check;
    const char *path = context_program_path(exec->context, job->programs.items[0].key);
    struct memory **memories = arena_new(exec->arena, check->copy_count, sizeof *memories);
    for (size_t i = 0; i < check->copy_count; i++)
        memories[i] = &check->copies[i];
    struct binary binary;
    struct op_binding binding = {.binary = &binary,
                                 .operation = job->operations.items,
                                 .buffers = job->buffers.items,
                                 .memories = memories};
    struct error error;
    bool ok = (binary_read(&binary, path, &error) ||
               failure_from(failure, STATUS_COMPILE_ERROR, &error)) &&
              (binary_is_python(&binary)
                   ? python_check_init(&check->python, &binding, check->copy_count, failure)
                   : load_library(check, &binding, path, failure));
    binary_release(&binary);
    return ok || (failure_set(failure, failure->status, "check: %s", failure->reason));
}

bool check_function_load(struct execution *exec, struct failure *failure) {
    if (!exec->job->check)
        return true;
    struct check_function *check = exec->check = memory_new(1, sizeof *check);
    check->copy_count = exec->job->check->buffers.count;
    check->copies = memory_new(check->copy_count, sizeof *check->copies);
    return map_copies(check, exec->job->check, failure) && load(exec, check, failure);
}

void check_function_free(struct check_function *check) {
    if (!check)
        return;
    for (size_t i = 0; i < check->copy_count; i++)
        pages_unmap(&check->copies[i]);
    packed_arguments_release(&check->arguments);
    python_check_release(&check->python);
    free(check->copies);
    free(check);
}

/* The second half of the check's buffers holds the reference's outputs, and the same inputs. */
static const void *elements_of(struct execution *exec, size_t position, struct failure *failure) {
    size_t half = exec->check->copy_count / 2;
    struct device_buffer *buffer = exec->context->buffers.items[position % half];
    if (buffer->info.role == ROLE_IN)
        return buffer_data_initial(buffer->current);
    return position < half ? device_buffer_fetch(buffer, failure)
                           : buffer->current->expected.values;
}

/* An `expected` file holds values for the first input only. */
static bool lacks_reference(const struct execution *exec) {
    size_t half = exec->check->copy_count / 2;
    for (size_t i = 0; i < half && i < exec->context->buffers.count; i++) {
        const struct device_buffer *buffer = exec->context->buffers.items[i];
        if (exec->check->copies[half + i].host && buffer->info.role != ROLE_IN &&
            !buffer->current->expected.values)
            return true;
    }
    return false;
}

bool check_function_call(struct execution *exec, struct failure *failure) {
    struct check_function *check = exec->check;
    struct device_context *context = exec->context;
    if (lacks_reference(exec))
        return true;
    for (size_t i = 0; i < check->copy_count; i++) {
        struct memory *copy = &check->copies[i];
        const void *elements = copy->host ? elements_of(exec, i, failure) : NULL;
        if (copy->host && !elements)
            return false;
        if (elements)
            memcpy(copy->host + copy->front, elements, copy->size);
    }
    heartbeat_announce(context->heartbeat, PHASE_JUDGING, exec->job->check->sampling.timeout_s);
    bool is_python = check->python.id != 0;
    bool ok = !is_python || python_check_call(&check->python, failure);
    long result = is_python ? 0 : check->library.entry(check->arguments.values.items);
    fesetenv(FE_DFL_ENV);
    context_announce_checking(context);
    return ok && (!result || failure_set(failure, STATUS_WRONG, "the check returned %ld", result));
}
