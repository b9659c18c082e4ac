/* An experiment's cases. A case is kept as its axis values; the rest is worked out on demand. */
#pragma once

#include "plan/cases/iterator.h"
#include "plan/lower/job.h"

/* Narrows an experiment from the command line. */
struct plan_selection {
    bool backends[BACKEND_COUNT];
    const struct node *only; /* a condition, or NULL */
    bool is_new; /* not a stored run, which may hold keys without effect that its release took */
};

struct planned_case {
    const struct target *target;
    struct value *values; /* of the target's members; NULL if they need a device that is missing */
    size_t device_set, device_count;
};

/* Add devices between plan_init and plan_expand. */
struct plan {
    struct arena arena;
    const struct experiment *experiment;
    struct name_index name_index;
    LIST(struct target *) targets;
    bool lacks_variants; /* errors left out some variants, and perhaps their parameters */
    parameter_columns parameters;
    struct expr *only;
    struct expr *baseline, *always; /* the conditions of a search, or NULL */
    bool uses_streams;   /* some step has a stream, or is a call, which may use its own */
    struct files *files; /* a cache, which making jobs may fill */
    LIST(struct device_set) device_sets;
    device_group groups[BACKEND_COUNT]; /* for the cases that have `devices` */
    LIST(struct planned_case) cases;
};

/* Release the plan even if this fails. It must not move. */
bool plan_init(struct plan *plan, const struct experiment *experiment,
               const struct plan_selection *selection, struct error *error);
void plan_release(struct plan *plan);

void plan_add_device(struct plan *plan, const struct device_info *device);
/* The device set at that position. Where a backend has run out of devices, the set has that
 * backend's first, for setups and references. */
struct device_set plan_device_set(const struct plan *plan, size_t position);
/* Whether the target has cases in that device set, as every selected target has in the first.
 * A target with `devices` has none in the others. */
bool plan_device_set_runs(const struct plan *plan, size_t position, const struct target *target);

bool plan_uses_groups(const struct plan *plan); /* some variant has `devices` */

/* Whether a case, setup or reference runs on the backend. */
bool plan_uses_backend(const struct plan *plan, enum backend_id backend);
/* Whether some case reads the limits of the backend's device. */
bool plan_reads_device(const struct plan *plan, enum backend_id backend);

/* Checks that the case's jobs and summary can be made. */
bool plan_check_case(const struct plan *plan, struct bound_case *bound, struct error *error);
/* Checks the case, and keeps it. */
bool plan_add_case(struct plan *plan, struct bound_case *bound, struct error *error);

/* Makes a case's jobs for one of its inputs. A case without values has no jobs. A combination of
 * `also_check` that makes no case is no error: `absence` gives the reason. */
bool plan_jobs(const struct plan *plan, size_t index, struct draw draw, struct job_folders folders,
               struct arena *arena, struct case_jobs *jobs, struct error *error);
bool plan_describe(const struct plan *plan, size_t index, struct arena *arena,
                   struct case_summary *summary, struct error *error);
