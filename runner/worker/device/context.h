/* A worker's device, and what stays on it from one job to the next: code and buffers. */
#pragma once

#include "backend/api/backend.h"
#include "base/hash.h"
#include "job/protocol.h"
#include "worker/device/buffer.h"

struct loaded_program {
    struct binary binary;
    const char *path;
    struct module *module;
    double load_ms;
};

struct device_context {
    struct arena arena;
    struct device_info info;
    const struct driver *driver;
    struct device *device;
    const char *scratch;
    bool outlives_scratch; /* and a debugger may want to read the binaries again */
    struct heartbeat *heartbeat;
    double compile_timeout_s;
    struct monitor *monitor;
    struct thread_pool *pool; /* NULL beside a GPU or a sanitizer */

    LIST(struct loaded_program *) programs;
    struct hash_index program_index;
    LIST(struct device_buffer *) buffers; /* of the job's buffers, in order */

    const struct loaded_program *builtin_kernels;
    struct memory *check_reports;
    uint32_t poisoning_blocks;   /* that have been launched */
    struct memory *flush_buffer; /* larger than the cache */
    double floor_us[TIMER_COUNT][CACHE_COUNT];
    bool is_warm;

    /* See late_writes.h. */
    _Atomic bool is_write_protected;
    const struct device_buffer *_Atomic written_late;
};

/* Release the rig even if this fails. */
bool context_init(struct device_context *context, const struct request *request,
                  struct heartbeat *heartbeat, struct failure *failure);
void context_release(struct device_context *context);

const char *context_program_path(struct device_context *context, uint64_t program_key);
const struct loaded_program *context_load(struct device_context *context, uint64_t program_key,
                                          struct failure *failure);
/* Makes the next case start from the first values of the variables in the job's programs. */
void context_forget_variables(struct device_context *context, const struct job *job);
/* Most code is never unloaded, so after many programs a worker gives way to another. */
bool context_is_full(const struct device_context *context);

/* Makes `slots` those of the job, keeping any that already are. */
bool context_stage(struct device_context *context, const struct job *job, struct failure *failure);
void context_drop_buffers(struct device_context *context);
/* Global memory for ksweep's own use. */
struct memory *context_alloc(struct device_context *context, size_t size, struct failure *failure);
void context_free(struct device_context *context,
                  struct memory **memory); /* which may be NULL, and is then */
