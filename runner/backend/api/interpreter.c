#include "backend/api/interpreter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "host/cache_lines.h"

static interpreter_function *host;

void ksweep_worker_host(interpreter_function *answer) {
    host = answer;
}

static bool check_reply(const char *reply, struct failure *failure) {
    size_t length = strcspn(reply, "\n");
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (strlen(status_names[status]) == length && string_starts(reply, status_names[status]))
            return status == STATUS_OK ||
                   failure_set(failure, status, "%s", reply + length + (reply[length] != '\0'));
    return failure_set(failure, STATUS_CRASHED, "the interpreter's reply was damaged");
}

bool interpreter_ask(struct arena *arena, const char *request, string_list *lines,
                     struct failure *failure) {
    if (!host)
        return failure_set(failure, STATUS_SKIPPED, "this process has no Python interpreter");
    const char *reply = host(request);
    reply = reply ? reply : "";
    if (!check_reply(reply, failure))
        return false;
    *lines = string_split(arena, reply + strcspn(reply, "\n"), "\n");
    return true;
}

void interpreter_quote(struct text *json, const char *string) {
    text_add_char(json, '"');
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        text_format(json, *at < ' ' || strchr("\"\\", *at) ? "\\u%04x" : "%c", *at);
    text_add_char(json, '"');
}

static bool has_files(struct arena *arena, const char *folder, const struct binary *binary) {
    EACH(file, binary->dependencies) {
        uint64_t hash;
        if (!file_hash(path_join(arena, folder, file->path), &hash, &(struct error){0}) ||
            hash != file->hash)
            return false;
    }
    return true;
}

bool interpreter_load(const struct binary *binary, const struct device_info *gpu,
                      struct failure *failure) {
    struct arena arena = {0};
    struct text request = {0};
    const char **folder = LIST_FIND(each, binary->folders, has_files(&arena, *each, binary));
    text_format(&request,
                "{\"do\": \"load\", \"program\": %s, \"folder\": ", text_string(&binary->code));
    interpreter_quote(&request, folder ? *folder : "");
    if (gpu)
        text_format(&request, ", \"gpu\": %u", gpu->index);
    text_add_char(&request, '}');
    bool ok = (folder || failure_set(failure, STATUS_PENDING,
                                     "a Python module has changed since the run began")) &&
              interpreter_ask(&arena, text_string(&request), &(string_list){0}, failure);
    text_release(&request);
    arena_release(&arena);
    return ok;
}

static bool is_on_device(const struct op_binding *binding, const struct python_device *device,
                         const struct argument *argument) {
    return device && !host_address(binding, argument);
}

static uint64_t address_of(const struct op_binding *binding, const struct python_device *device,
                           const struct argument *argument) {
    if (!binding->memories)
        return argument->offset;
    return is_on_device(binding, device, argument) ? device->address(binding, argument)
                                                   : (uintptr_t)host_address(binding, argument);
}

/* A buffer with an offset is the flat rest of its elements. */
static void describe_array(const struct op_binding *binding, const struct python_device *device,
                           const struct argument *argument, struct text *json) {
    const struct buffer *buffer = &binding->buffers[argument->buffer];
    size_t size = buffer_bytes(buffer) - argument->offset;
    text_add(json, "{\"name\": ");
    interpreter_quote(json, buffer->name);
    text_format(json, ", \"address\": %" PRIu64 ", \"on_device\": %d",
                address_of(binding, device, argument), is_on_device(binding, device, argument));
    text_format(json, ", \"size\": %zu, \"type\": \"%s\", \"shape\": [", size,
                dtypes[buffer->type].name);
    if (argument->offset)
        text_format(json, "%zu", size / dtypes[buffer->type].size);
    for (size_t i = 0; !argument->offset && i < buffer->rank; i++)
        text_format(json, "%s%zu", i ? ", " : "", buffer->shape[i]);
    text_add(json, "]}");
}

static void describe_scalar(const struct argument *argument, struct text *json) {
    const struct dtype_info *type = &dtypes[argument->type];
    if (type->is_real)
        text_format(json, "{\"real\": \"%a\"}", element_load(argument->type, &argument->scalar, 0));
    else if (argument->type == TYPE_BOOL)
        text_add(json, argument->scalar ? "true" : "false");
    else
        text_format(json, type->is_signed ? "%" PRId64 : "%" PRIu64,
                    element_load_integer(argument->type, &argument->scalar, 0));
}

static void describe_all(const struct op_binding *binding, const struct python_device *device,
                         argument_list arguments, struct text *json) {
    text_add_char(json, '[');
    EACH(argument, arguments) {
        text_add(json, argument == arguments.items ? "" : ", ");
        if (argument->kind == ARGUMENT_BUFFER)
            describe_array(binding, device, argument, json);
        else if (argument->kind == ARGUMENT_SCALAR)
            describe_scalar(argument, json);
        else if (argument->members.count)
            describe_all(binding, device, argument->members, json);
        else if (argument->kind == ARGUMENT_STREAM && device)
            text_format(json, "%" PRIuPTR, (uintptr_t)device->stream);
        else
            text_add(json, "null");
    }
    text_add_char(json, ']');
}

const char *interpreter_describe(struct arena *arena, const struct operation *operation,
                                 const struct buffer *buffers) {
    struct text json = {0};
    describe_all(&(struct op_binding){.buffers = buffers}, NULL, operation->arguments, &json);
    return text_finish(&json, arena);
}

struct python_call *python_call_new(const struct op_binding *binding, bool is_check,
                                    const struct python_device *device, struct failure *failure) {
    const struct operation *operation = binding->operation;
    struct python_call *call = memory_new(1, sizeof *call);
    call->flushes_results = binding->starts_cold;
    struct arena arena = {0};
    struct text request = {0};
    argument_list given = operation->arguments;
    given.count -= operation->result_count;
    argument_list results = {given.items + given.count, operation->result_count, 0};
    EACH(result, results)
        LIST_ADD(NULL, call->results,
                 // NOLINTNEXTLINE(performance-no-int-to-ptr): a device's address is a number
                 (struct python_result){NULL, (unsigned char *)address_of(binding, device, result),
                                        buffer_bytes(&binding->buffers[result->buffer]),
                                        is_on_device(binding, device, result)});
    text_format(&request,
                "{\"do\": \"bind\", \"program\": %s, \"is_check\": %s, \"reply\": [%" PRIuPTR
                ", %zu], \"returned\": [",
                text_string(&binding->binary->code), is_check ? "true" : "false",
                (uintptr_t)call->reply, sizeof call->reply);
    EACH(result, call->results)
        text_format(&request, "%s%" PRIuPTR, result == call->results.items ? "" : ", ",
                    (uintptr_t)&result->returned);
    text_add(&request, "], \"arguments\": ");
    describe_all(binding, device, given, &request);
    text_add(&request, ", \"results\": ");
    describe_all(binding, device, results, &request);
    if (device)
        text_format(&request, ", \"stream\": %" PRIuPTR, (uintptr_t)device->stream);
    text_add_char(&request, '}');
    string_list lines;
    if (interpreter_ask(&arena, text_string(&request), &lines, failure)) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the interpreter has made this function
        call->entry = (call_function *)strtoull(lines.items[0], NULL, 10);
    } else {
        python_call_free(call);
        call = NULL;
    }
    text_release(&request);
    arena_release(&arena);
    return call;
}

/* A thread that the function left at work could keep ahead of a copy that always began at the same
 * place. So the copy begins at a random byte of the results, and wraps around. */
static void copy_results(const struct python_call *call) {
    size_t total = 0;
    EACH(result, call->results)
        total += result->size;
    size_t start = total ? hash_number(0, (uint64_t)clock_ns()) % total : 0;
    for (int has_wrapped = 0; has_wrapped < 2; has_wrapped++) {
        size_t before = start;
        EACH(result, call->results) {
            size_t cut = before < result->size ? before : result->size;
            size_t from = has_wrapped ? 0 : cut, to = has_wrapped ? cut : result->size;
            before -= cut;
            if (result->returned && !result->is_on_device)
                memcpy(result->buffer + from, result->returned + from, to - from);
        }
    }
}

/* The function may keep a returned array, and an allocator may hand out its memory again. So it is
 * reset as an output is: it must hold no right answer, and in a cold case must not be cached. */
static void reset_result(const struct python_result *result, bool flushes) {
    size_t misalignment = (uintptr_t)result->returned % LINE_BYTES;
    memset(result->returned, 0xff, result->size);
    if (flushes)
        cache_lines_flush(result->returned - misalignment, result->size + misalignment);
}

bool python_call_succeeded(struct python_call *call, struct failure *failure) {
    bool ok = !*call->reply || check_reply(call->reply, failure);
    *call->reply = '\0';
    return ok;
}

void python_call_move_results(const struct python_call *call) {
    copy_results(call);
    EACH(result, call->results)
        if (result->returned && !result->is_on_device)
            reset_result(result, call->flushes_results);
}

void python_call_free(struct python_call *call) {
    if (call)
        free(call->results.items);
    free(call);
}
