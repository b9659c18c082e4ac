/* A worker's device, and what stays on it from one job to the next: code and buffers. */
#pragma once

#include "backend/api/backend.h"
#include "base/hash.h"
#include "job/protocol.h"
#include "worker/device_buffer.h"

struct loaded {
    struct binary binary;
    const char *path;
    struct module *module;
    double load_ms;
};

struct rig {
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

    LIST(struct loaded *) programs;
    struct hash_index program_index;
    LIST(struct slot *) slots; /* of the job's buffers, in order */

    const struct loaded *assist;
    struct memory *tallies;
    uint32_t poisoning_blocks; /* that have been launched */
    struct memory *sweeper;    /* larger than the cache */
    double floor_us[TIMER_COUNT][CACHE_COUNT];
    bool is_warm;

    /* See late_writes.h. */
    _Atomic bool is_write_protected;
    const struct slot *_Atomic written_late;
};

/* Release the rig even if this fails. */
bool rig_init(struct rig *rig, const struct request *request, struct heartbeat *heartbeat,
              struct failure *failure);
void rig_release(struct rig *rig);

const char *rig_program_path(struct rig *rig, uint64_t program_key);
const struct loaded *rig_load(struct rig *rig, uint64_t program_key, struct failure *failure);
/* Makes the next case start from the first values of the variables in the job's programs. */
void rig_forget_variables(struct rig *rig, const struct job *job);
/* Most code is never unloaded, so after many programs a worker gives way to another. */
bool rig_is_full(const struct rig *rig);

/* Makes `slots` those of the job, keeping any that already are. */
bool rig_stage(struct rig *rig, const struct job *job, struct failure *failure);
void rig_drop_slots(struct rig *rig);
/* Global memory for ksweep's own use. */
struct memory *rig_alloc(struct rig *rig, size_t size, struct failure *failure);
void rig_free(struct rig *rig, struct memory **memory); /* which may be NULL, and is then */
