/* Locks on this machine's devices, which every user's runs respect.
 *
 * They are record locks on the bytes of one empty file: a byte for each core, and one for each GPU.
 * So children do not inherit them, they end with their process however it ends, and the system can
 * say who holds one. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "job/device_info.h"

struct lock_request {
    off_t offset;
    bool is_shared; /* with other runs that compile there, and time nothing */
    const char *device;
};

typedef LIST(struct lock_request) lock_request_list;

/* Adds a GPU, or for any other device the allowed cores. What is listed already stays as it is. */
void lock_requests_add_device(struct arena *arena, lock_request_list *requests,
                              const struct device_info *device);
void lock_requests_add_cores(struct arena *arena, lock_request_list *requests, bool is_shared);

/* A zeroed one is closed. A process may have only one open. */
struct lock_file {
    bool is_open, is_next; /* is_next: this process holds the queue bytes */
    int descriptor;
};

struct lock_holder {
    pid_t process; /* 0 if it is in another container */
    const char *device;
};

/* The file is in $KSWEEP_LOCKS; else in /run/lock if everybody can write there; else in /tmp. */
bool lock_open(struct lock_file *lock, struct error *error);
/* Locks all of the requests, or none and sets `holder`. To wait, call this again. */
bool lock_try(struct lock_file *lock, lock_request_list requests, struct lock_holder *holder);
/* Unlocks all of `held` except the first `kept`. */
void lock_keep_first(const struct lock_file *lock, lock_request_list *held, size_t kept);
void lock_close(struct lock_file *lock);

/* The locks that a run holds. Runs take turns restart by restart, so that a short run need not wait
 * for the end of a long one. A zeroed one holds nothing. */
struct device_lock {
    struct lock_file file;
    lock_request_list held;
    size_t timed_count; /* this many of `held`, from the first, are for the device that is timed */
    pid_t awaited;
    bool has_waited, is_lockless;
};

struct supervisor;
struct batch;

/* Waits for the locks on the batch's device, which may be NULL, and on those that work with it. If
 * the batch `prepares`, also waits for the devices that its compilers, setups and references use.
 */
void device_lock_take(struct supervisor *supervisor, const struct batch *batch,
                      const struct device_info *device, bool prepares);
/* Keeps only the lock on the device that is timed. */
void device_lock_end_preparations(struct device_lock *lock);
/* For --wait-idle: waits while another program, which knows nothing of locks, uses the device. */
bool device_wait_for_idle(struct supervisor *supervisor, const struct batch *batch,
                          const struct device_info *device, struct error *error);
