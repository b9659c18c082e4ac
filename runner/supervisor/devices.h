/* The devices of this machine, asked for in other processes: the supervisor loads no driver. */
#pragma once

#include "supervisor/child.h"

/* A zeroed one is empty. */
struct discovery {
    /* What starts each backend's workers. discovery_start gives the default to any that is empty.
     */
    struct process_setup commands[BACKEND_COUNT];
    struct child *probes[BACKEND_COUNT]; /* until someone takes one as a first worker */
    bool uses_streams;  /* which such a worker must know before it starts the driver */
    bool is_in_process; /* for `replay`, which has no children and loads the drivers itself */
    struct arena arena;
    device_list devices[BACKEND_COUNT];
    const struct device_info *chosen[BACKEND_COUNT];
    bool chooses_all;                               /* the others too, after those */
    const char *unavailable_reasons[BACKEND_COUNT]; /* why none is chosen */
    bool has_failed[BACKEND_COUNT]; /* to start, which is more than having no device */
};

bool discovery_start(struct discovery *discovery, const bool *wanted, struct error *error);
/* Waits for the probes, and chooses each backend's first GPU, else its first device. */
void discovery_finish(struct discovery *discovery);
/* Fails if a backend could not start. Its cases would be skipped as if it had no device. */
bool discovery_check(const struct discovery *discovery, struct error *error);
/* Chooses by an index, a UUID, part of a name, "gpu", "cpu" or "all" instead. A backend that has no
 * such device gets none, except the host. It is an error if no backend has one. */
bool discovery_choose(struct discovery *discovery, const char *choice, struct error *error);
void discovery_release(struct discovery *discovery);
