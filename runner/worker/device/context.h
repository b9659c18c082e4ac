/* A worker's device, and what stays on it from one job to the next: code and buffers. A worker with
 * several devices has a context for each. The first one owns the others, and lists all buffers. */
#pragma once

#include "backend/api/device.h"
#include "backend/registry.h"
#include "base/hash.h"
#include "job/protocol.h"
#include "worker/device/buffer.h"

struct loaded_program {
    struct binary binary;
    const char *path;
    struct module *module;
    double load_ms;
};

enum builtin_kernel {
    BUILTIN_NOTHING,
    BUILTIN_READ,
    BUILTIN_POISON_PRIVATE,
    BUILTIN_POISON_SHARED,
    BUILTIN_UNCHANGED,
    BUILTIN_WRITTEN,
    BUILTIN_COMPARE,
    BUILTIN_COUNT,
};

typedef LIST(struct device_context *) context_list;

struct device_context {
    struct arena arena;
    struct device_info info;
    const struct driver *driver;
    struct device *device; /* use context_device */
    bool is_of_group;
    context_list group; /* only in the first context, which it starts with */
    const char *scratch;
    bool outlives_scratch; /* binaries stay open, so a debugger can read them after removal */
    struct heartbeat *heartbeat;
    double compile_timeout_s;
    struct monitor *monitor;
    struct thread_pool *pool; /* NULL beside a GPU or a sanitizer */

    LIST(struct loaded_program *) programs;
    struct hash_index program_index;
    LIST(struct device_buffer *) buffers; /* the current job's, in order */

    const struct loaded_program *builtin_kernels;
    struct prepared_op *builtin_ops[BUILTIN_COUNT]; /* each is prepared at its first launch */
    struct memory *check_reports;
    size_t absent_threads;       /* compute units of a CPU driver that never take a block */
    struct memory *flush_buffer; /* larger than the cache */
    double floor_us[TIMER_COUNT][CACHE_COUNT];
    bool is_warm;

    /* Shared by verify/late_writes.c and the signal handler in faults.c. */
    _Atomic bool is_write_protected;
    const struct device_buffer *_Atomic written_late;
};

/* Opens the request's devices. Release the context even if this fails. */
bool context_init(struct device_context *context, const struct request *request,
                  struct heartbeat *heartbeat, struct failure *failure);
void context_release(struct device_context *context);

const char *context_program_path(struct device_context *context, uint64_t program_key);
const struct loaded_program *context_load(struct device_context *context, uint64_t program_key,
                                          struct failure *failure);
/* Has the driver build `bindings` and the job's launches, which later jobs will prepare. */
void context_build_ahead(struct device_context *context, op_binding_list bindings,
                         const struct job *job, struct arena *arena);
/* Makes the next case start from the first values of the variables in the job's programs. */
void context_forget_variables(struct device_context *context, const struct job *job);
/* Most code is never unloaded, so a worker that has loaded many programs must be replaced. */
bool context_is_full(const struct device_context *context);

/* Puts the job's buffers on the device, and reuses those that are there already. */
bool context_stage(struct device_context *context, const struct job *job, struct failure *failure);
void context_drop_buffers(struct device_context *context);
/* Allocates global memory for ksweep's own use. context_free sets it to NULL, and accepts NULL. */
struct memory *context_alloc(struct device_context *context, size_t size, struct failure *failure);
void context_free(struct device_context *context, struct memory **memory);

static inline struct device *context_device(const struct device_context *context) {
    if (context->is_of_group && context->driver->select)
        context->driver->select(context->device);
    return context->device;
}

static inline bool context_wait(const struct device_context *context, struct failure *failure) {
    return context->driver->wait(context_device(context), failure);
}

/* Replaces the deadline of the user's code with that of ksweep's own work. */
static inline void context_announce_checking(const struct device_context *context) {
    heartbeat_announce(context->heartbeat, PHASE_CHECKING,
                       internal_timeout_s(context->compile_timeout_s));
}
