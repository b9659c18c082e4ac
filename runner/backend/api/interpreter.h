/* Python functions, in a worker that the user's interpreter hosts. The other half of this interface
 * is in backend/python/embedded/. */
#pragma once

#include "backend/api/host_call.h"

/* Answers a request in JSON. The reply is a status, and then lines of text; after any status but
 * `ok`, those are the reason. It lasts until the next request. */
typedef const char *interpreter_function(const char *request);

/* The interpreter calls this before ksweep_worker_serve. */
void ksweep_worker_host(interpreter_function *answer);

/* Sets `lines` to those that follow the status `ok`. */
bool interpreter_ask(struct arena *arena, const char *request, string_list *lines,
                     struct failure *failure);
/* Appends a string as JSON. */
void interpreter_quote(struct text *json, const char *string);

/* Imports the binary's source, from a folder whose files are as they were when it was compiled.
 * `gpu` is the CUDA device that the function will work on, or NULL. */
bool interpreter_load(const struct binary *binary, const struct device_info *gpu,
                      struct failure *failure);

/* The operation's arguments as JSON, with each buffer's offset in place of its address. */
const char *interpreter_describe(struct arena *arena, const struct operation *operation,
                                 const struct buffer *buffers);

/* An output that the function returns, in an array of its own. `returned` is that array's address,
 * or NULL if the call has already copied it. */
struct python_result {
    unsigned char *returned, *buffer;
    size_t size;
    bool is_on_device;
};

/* The GPU on which a function works. */
struct python_device {
    void *stream;
    uint64_t (*address)(const struct op_binding *binding, const struct argument *argument);
};

/* A loaded function with its arguments. `entry` ignores its parameter, and gives 0. */
struct python_call {
    call_function *entry;
    char reply[sizeof(struct failure)]; /* empty until a call fails */
    LIST(struct python_result) results;
    bool flushes_results;
};

/* The call of a check fails unless its function returns true. `device` is NULL on the host. */
struct python_call *python_call_new(const struct op_binding *binding, bool is_check,
                                    const struct python_device *device, struct failure *failure);
/* After the entry has returned: fails if the function raised an exception. */
bool python_call_succeeded(struct python_call *call, struct failure *failure);
/* Then moves the results that are on the host to their buffers. This runs no Python, so a function
 * cannot leave any work for it. */
void python_call_move_results(const struct python_call *call);
void python_call_free(struct python_call *call); /* may be NULL */
