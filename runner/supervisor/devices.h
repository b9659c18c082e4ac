/* Finds this machine's devices. Probe processes do that, since the supervisor loads no driver. */
#pragma once

#include "supervisor/child.h"

/* A zeroed one is empty. */
struct discovery {
    /* The command for each backend's workers. discovery_run fills in any that is empty. */
    struct process_setup commands[BACKEND_COUNT];
    struct child *probes[BACKEND_COUNT]; /* a probe may become the first worker */
    bool uses_streams;                   /* a worker must know this before it starts its driver */
    bool is_in_process; /* for `replay`, which has no children and loads the drivers itself */
    struct arena arena;
    device_list devices[BACKEND_COUNT];
    const struct device_info *chosen[BACKEND_COUNT];
    device_group groups[BACKEND_COUNT]; /* `chosen`, and the others that a case may use with it */
    bool has_list;                      /* --device has named those one by one */
    bool chooses_all;                   /* --device all: the other devices follow `chosen` */
    const char *unavailable_reasons[BACKEND_COUNT]; /* why none is chosen */
    bool has_failed[BACKEND_COUNT];                 /* the backend could not start at all */
};

/* Probes the `wanted` backends, or all for NULL. Chooses the first GPU of each, else its first
 * device. */
bool discovery_run(struct discovery *discovery, const bool *wanted, struct error *error);
/* Fails if a backend could not start. Its cases would be skipped as if it had no device. */
bool discovery_check(const struct discovery *discovery, struct error *error);
/* Chooses by an index, a UUID, part of a name, "gpu", "cpu" or "all" instead. A backend that has no
 * such device gets none, except the host. It is an error if no backend has one. A list such as
 * "0,2" chooses its first, and makes the group. */
bool discovery_choose(struct discovery *discovery, const char *choice, struct error *error);
void discovery_release(struct discovery *discovery);
