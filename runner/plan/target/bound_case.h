/* One case of a target while it is evaluated: its devices, and the values of its names. */
#pragma once

#include "plan/target/target.h"

/* A device for each backend, or NULL where there is none. Under --device all, the second set has
 * each backend's second device, and so on. */
struct device_set {
    const struct device_info *devices[BACKEND_COUNT];
    const device_group *groups; /* the plan's: one for each backend */
    size_t position;            /* among the plan's sets */
};

struct bound_case {
    const struct target *target;
    struct device_set device_set;
    const struct device_info *device; /* of the target's backend, or NULL */
    /* False if the names need the limits of a missing device. One row then stands for all of the
     * target's cases. */
    bool has_values;
    struct bindings bindings;
};

/* Binds the device's names. The caller sets the axes. */
void bound_case_init(struct bound_case *bound, struct arena *arena, const struct target *target,
                     struct device_set device_set);
/* Reads one of the plan's parameters. A case without values has only its variant and backend. */
bool bound_case_parameter(struct bound_case *bound, size_t parameter, struct value *value,
                          struct error *error);
/* Moves the case to a combination of `also_check`, counted from 0. Fails if that is no case.
 * Either way `values` names the combination, as in "n = 1000". */
bool bound_case_pin_other_values(struct bound_case *bound, size_t combination, struct text *values,
                                 struct error *error);
/* The value of `devices`, or 1. Making the jobs reports a value that is no count. */
size_t bound_case_device_count(struct bound_case *bound);

bool bound_case_id(struct bound_case *bound, uint64_t *id, struct error *error);
