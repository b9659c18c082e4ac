/* An experiment's cases. A case is kept as its axis values; the rest is worked out on demand. */
#pragma once

#include "plan/lower/job.h"

/* Narrows an experiment from the command line. */
struct plan_selection {
    bool backends[BACKEND_COUNT];
    const struct node *only; /* a condition, or NULL */
};

struct branch {
    struct target target;
    bool is_selected;
    const struct device_info *device; /* whose limits the family has now */
    int *slots;                       /* of each of the plan's settings, or -1 */
};

/* Without the limits that its axes need, one row stands for all of a branch's cases. */
static inline bool branch_has_bindings(const struct branch *branch) {
    return branch->device || !branch->target.needs_device;
}

struct planned_case {
    struct branch *branch;
    struct value *values; /* of the family's members; NULL if they need a device that is missing */
    size_t device_set;
};

/* A device for each backend, or NULL where there is none. Under --device all there is a second
 * lineup with each backend's second device, and so on; where a backend has run out, setups
 * and references use its first. */
struct device_set {
    const struct device_info *devices[BACKEND_COUNT];
};

/* Add devices between plan_init and plan_expand. */
struct plan {
    struct arena arena;
    const struct experiment *experiment;
    struct name_index name_index;
    LIST(struct branch *) branches;
    bool lacks_variants; /* through errors, and so perhaps some settings too */
    parameter_columns parameters;
    struct expr *only;
    bool uses_streams; /* or calls, which may have their own */
    struct files files;
    LIST(struct device_set) device_sets;
    /* The lineup of the case that was last asked about, and its devices. */
    size_t device_set;
    const struct device_info *devices[BACKEND_COUNT];
    const char *scratch;
    LIST(struct planned_case) cases;
};

/* Release the plan even if this fails. It must not move. */
bool plan_init(struct plan *plan, const struct experiment *experiment,
               const struct plan_selection *selection, struct error *error);
void plan_release(struct plan *plan);
/* After a failure, adds to its error what a look at each branch's files and first cases finds. Is
 * false. */
bool plan_find_more_errors(struct plan *plan, struct error *error);

void plan_add_device(struct plan *plan, const struct device_info *device);
/* Whether the branch has cases in that lineup, as every selected one has in the first. */
bool plan_device_set_runs(const struct plan *plan, size_t device_set, const struct branch *branch);
/* Puts the plan and the branch on that lineup's devices. */
void plan_use_device_set(struct plan *plan, struct branch *branch, size_t device_set);

/* Whether a case, setup or reference runs on the backend; whether cases read its device's limits.
 */
bool plan_uses_backend(const struct plan *plan, enum backend_id backend);
bool plan_reads_device(const struct plan *plan, enum backend_id backend);

/* That the jobs of the case at the branch's point can be made. */
bool plan_check_case(struct plan *plan, struct branch *branch, struct error *error);
/* Checks that case, and keeps it. */
bool plan_add_case(struct plan *plan, struct branch *branch, struct error *error);

/* Lists the cases, and checks that each one's jobs can be made. */
bool plan_expand(struct plan *plan, struct error *error);
/* Keeps no case, and checks only the first few of each variant. */
bool plan_count(struct plan *plan, size_t *count, struct error *error);

/* For a case without values, all of the jobs are NULL. */
bool plan_jobs(struct plan *plan, size_t index, struct arena *arena, struct case_jobs *jobs,
               struct error *error);
/* The same for any of its inputs. Other values that make no case are no error. */
bool plan_draw(struct plan *plan, size_t index, struct draw draw, struct arena *arena,
               struct case_jobs *jobs, struct error *error);
bool plan_describe(struct plan *plan, size_t index, struct arena *arena,
                   struct case_summary *summary, struct error *error);
