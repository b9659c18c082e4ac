/* The enums that experiment files and results share, with their names. */
#pragma once

#include "base/memory.h"

enum role { ROLE_IN, ROLE_OUT, ROLE_INOUT, ROLE_SCRATCH, ROLE_COUNT };
extern const char *const role_names[ROLE_COUNT];

static inline bool role_is_checked(enum role role) {
    return role == ROLE_OUT || role == ROLE_INOUT;
}

enum placement {
    PLACEMENT_GLOBAL,
    PLACEMENT_CONSTANT,
    PLACEMENT_TEXTURE,
    PLACEMENT_SHARED,
    PLACEMENT_PINNED,
    PLACEMENT_HOST,
    PLACEMENT_COUNT,
};
extern const char *const placement_names[PLACEMENT_COUNT];

/* Whether a kernel reaches such a buffer in some other way than through a plain pointer. */
static inline bool placement_is_table(enum placement placement) {
    return placement == PLACEMENT_CONSTANT || placement == PLACEMENT_TEXTURE ||
           placement == PLACEMENT_SHARED;
}

static inline bool placement_is_on_host(enum placement placement) {
    return placement == PLACEMENT_PINNED || placement == PLACEMENT_HOST;
}

/* NUMA_NODE has no name: a file gives the node's number. */
enum numa_policy {
    NUMA_AUTO,
    NUMA_LOCAL,
    NUMA_REMOTE,
    NUMA_INTERLEAVE,
    NUMA_FIRST_TOUCH,
    NUMA_NODE
};
extern const char *const numa_names[NUMA_NODE];

enum page_size { PAGES_AUTO, PAGES_NORMAL, PAGES_HUGE, PAGES_COUNT };
extern const char *const page_size_names[PAGES_COUNT];

enum pinning { PINNING_AUTO, PINNING_COMPACT, PINNING_SPREAD, PINNING_COUNT };
extern const char *const pinning_names[PINNING_COUNT];

enum operation_kind { OPERATION_KERNEL, OPERATION_COPY, OPERATION_CALL, OPERATION_COUNT };
extern const char *const operation_names[OPERATION_COUNT];

/* How a kernel reads between an image's pixels, and beyond its edges. */
enum filter { FILTER_NEAREST, FILTER_LINEAR, FILTER_COUNT };
extern const char *const filter_names[FILTER_COUNT];
enum edge { EDGE_CLAMP, EDGE_WRAP, EDGE_MIRROR, EDGE_BORDER, EDGE_COUNT };
extern const char *const edge_names[EDGE_COUNT];

extern const char *const boolean_names[2]; /* "false" and "true" */

enum cache_mode { CACHE_COLD, CACHE_WARM, CACHE_DIRTY, CACHE_COUNT };
extern const char *const cache_names[CACHE_COUNT];

/* An experiment asks for one before TIMER_CUPTI, and a result never has TIMER_AUTO. */
enum timer { TIMER_AUTO, TIMER_EVENTS, TIMER_HOST, TIMER_KERNELS, TIMER_CUPTI, TIMER_COUNT };
extern const char *const timer_names[TIMER_COUNT];

/* What keeps a multiprocessor from holding more blocks. */
enum bound { BOUND_WARPS, BOUND_REGISTERS, BOUND_SHARED, BOUND_BLOCKS, BOUND_COUNT };
extern const char *const bound_names[BOUND_COUNT];

enum status {
    STATUS_OK,
    STATUS_UNVERIFIED,
    STATUS_INVALID,
    STATUS_SKIPPED,
    STATUS_COMPILE_ERROR,
    STATUS_WRONG,
    STATUS_CRASHED,
    STATUS_TIMEOUT,
    STATUS_PENDING,
    STATUS_COUNT,
};
extern const char *const status_names[STATUS_COUNT];

static inline bool status_has_times(enum status status) {
    return status == STATUS_OK || status == STATUS_UNVERIFIED;
}

static inline bool status_is_failure(enum status status) {
    return status == STATUS_COMPILE_ERROR || status == STATUS_WRONG || status == STATUS_CRASHED ||
           status == STATUS_TIMEOUT;
}

static inline bool status_prevents_launch(enum status status) {
    return status == STATUS_INVALID || status == STATUS_SKIPPED || status == STATUS_COMPILE_ERROR;
}

enum warning {
    WARNING_TIMER_FLOOR,
    WARNING_FLAT_TIME,
    WARNING_ABOVE_PEAK,
    WARNING_LOOSE_TOLERANCE,
    WARNING_THROTTLED,
    WARNING_BUSY_DEVICE,
    WARNING_RESTARTS_DISAGREE,
    WARNING_IMPRECISE,
    WARNING_NODES_DISAGREE,
    WARNING_REMEMBERS_INPUTS,
    WARNING_SAME_CODE,
    WARNING_OUTPUTS_DIFFER,
    WARNING_COUNT,
};
extern const char *const warning_names[WARNING_COUNT];
extern const char *const warning_meanings[WARNING_COUNT];

#define WARNING_BIT(warning) (1U << (warning))

/* Convert between a set of WARNING_BITs and their names, separated by spaces. */
NEVER_NULL const char *warnings_string(struct arena *arena, unsigned warnings);
unsigned warnings_named(struct arena *arena, const char *names);
