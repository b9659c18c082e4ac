/* A target is one variant on one backend: its symbols, and its work as expressions over them. A
 * spec is a part of that work that is not yet evaluated. */
#pragma once

#include "experiment/experiment.h"
#include "job/case.h"
#include "job/device_info.h"
#include "plan/inputs/files.h"
#include "plan/symbols/name_index.h"
#include "plan/symbols/template.h"

struct buffer_spec {
    const char *name;
    enum scope scope; /* a setup or reference may add scratch buffers */
    struct location at;
    /* A .npy file gives the type if `type` is NULL, and the shape if there is no count or shape. */
    struct expr *type, *count;
    LIST(struct expr *) shape;
    struct expr *rtol, *atol;
    enum role role;
    size_t placement; /* a slot */
    const struct node *stated_placement;
    size_t numa, pages;  /* slots; 0 unless the buffer sets them */
    struct expr *device; /* NULL for the first */
    bool is_on_each_device;
    enum init_kind init;
    bool has_default_init, has_any_order;
    double outliers;
    struct expr *from, *to, *formula; /* in a formula, the slot after the last symbol's is i */
    struct expr *imaginary;           /* a second formula */
    struct template file, expected;
    const char *symbol;
};

/* An image's keys after `buffer`, in the order of their table. */
enum { IMAGE_CHANNELS, IMAGE_FILTER, IMAGE_EDGE, IMAGE_NORMALIZED, IMAGE_SCALED, IMAGE_SETTINGS };

typedef LIST(struct argument_spec) argument_specs;

/* In a buffer argument's `expr`, the slots after the last symbol stand for the buffers. A tensor
 * map's `expr` is its swizzle. */
struct argument_spec {
    enum argument_kind kind;
    const char *text;
    struct location at;
    struct expr *type, *expr;
    argument_specs members;
    bool is_vector;
    bool is_sampled;              /* an image that states a filter, an edge or `normalized` */
    LIST(struct expr *) settings; /* an image's IMAGE_SETTINGS, or a tensor map's box */
};

/* The slots of a launch. `items` equals `grid` if the file gives a grid; else it has no product. */
struct launch_spec {
    size_t block, grid, items, shared, threads;
    size_t cluster, cooperative, carveout, pin; /* 0 unless the launch sets them */
    bool has_extent; /* the launch has a grid or items; each step may bring its own */
    const struct node *block_node;
};

/* A shape takes a slot for each dimension, and the next for their product. */
enum { SHAPE_DIMENSIONS = 3 };

static inline size_t shape_product_slot(size_t shape) {
    return shape + SHAPE_DIMENSIONS;
}

static inline bool launch_has_items(const struct launch_spec *launch) {
    return launch->items != launch->grid;
}

enum { COPY_COUNT, COPY_WIDTH, COPY_HEIGHT, COPY_FROM_PITCH, COPY_TO_PITCH, COPY_SIZES };

/* An operation, or a group of steps. A task without `steps` is a single kernel. */
struct step {
    const struct node *section; /* with what it inherits */
    const struct node *own;
    size_t scope;
    enum scope task; /* that it is a step of */
    enum operation_kind kind;
    enum backend_id source_backend; /* that its source is listed under: the task's, or the host's
                                       for a C call */
    enum language_id language;
    enum array_library arrays;

    bool is_group;
    index_list loops; /* axes, outermost first */
    LIST(struct step) steps;

    const struct node *paths; /* the list that `joined` and `source` are read from; or NULL */
    struct template name, source, kernel;
    template_list joined; /* the files of a `join` that come before `source` */
    template_list flags, libs;
    size_t compiler; /* a slot */
    index_list defines;
    argument_specs arguments;
    bool takes_host_memory; /* a call with `memory: host` */
    struct launch_spec launch;
    struct expr *stream, *device, *sizes[COPY_SIZES];
};

/* The case's own work, or an auxiliary task. */
struct task {
    enum backend_id backend;
    struct step root;        /* its section is NULL if the target has no such task */
    LIST(struct step *) all; /* the root and every step in it, outer ones first */
};

struct condition {
    struct expr *expr;
    size_t depth; /* how many of the target's axes must be set before it can be tested */
};

/* An entry of `also_check`. */
struct other_values {
    size_t slot;
    struct location at;
    LIST(struct expr *) values;
    bool changes_jobs;
};

/* A flawed target has all of its names, but no cases. */
enum target_state { TARGET_UNREAD, TARGET_FLAWED, TARGET_SOUND };

struct target {
    const struct experiment *experiment;
    const struct name_index *name_index;
    const struct variant *variant;
    struct files *files; /* the plan's */
    enum target_state state;
    bool is_selected; /* by `backend` and --backend */
    struct symbols symbols;

    struct task tasks[SCOPE_COUNT];
    LIST(struct buffer_spec) buffers;
    struct expr *work[WORK_COUNT];
    bool uses_tensor_cores;             /* for the flops of `work` */
    size_t cache, timer, compile_cache; /* slots */
    size_t graph, devices;              /* slots; 0 unless the variant sets them */
    size_t limits, device_kind;         /* the first of LIMIT_COUNT slots, and one more */
    LIST(struct condition) conditions;
    LIST(struct other_values) also_check;
    size_t other_value_count;  /* the combinations of `also_check` */
    LIST(int) parameter_slots; /* of each of the plan's parameters; -1 where it does not apply */

    /* Sets of slots. */
    bool *reached;       /* can change the jobs */
    bool *applies;       /* have a value that belongs to the case */
    bool *problem;       /* say what is computed */
    bool *declared;      /* feed the declared amounts of work */
    index_list axes;     /* to go through, outermost first */
    index_list members;  /* the slots of those axes */
    index_list identity; /* the slots that a case's id is made from */
    bool needs_device, uses_streams;
    bool uses_host_cores; /* beside its device */
};

/* The target must not move afterwards. Release it even if this fails. */
bool target_init(struct target *target, struct arena *arena, const struct experiment *experiment,
                 const struct name_index *name_index, const struct variant *variant,
                 struct files *files, enum backend_id backend, struct error *error);
void target_release(struct target *target);
/* Drops the conditions on device limits, for a plan whose devices are only stand-ins. */
void target_drop_conditions_on_limits(struct target *target);

static inline bool target_has(const struct target *target, enum scope scope) {
    return target->tasks[scope].root.section != NULL;
}

static inline bool step_has_program(const struct step *step) {
    return !step->is_group && step->kind != OPERATION_COPY;
}

/* Whether the step is a call that the host works through itself, on a stream of its own. */
static inline bool step_may_run_beside(const struct step *step) {
    return step->kind == OPERATION_CALL && node_get(step->section, "stream") &&
           (step->source_backend == BACKEND_CPU || step->takes_host_memory);
}

static inline bool task_may_run_beside(const struct task *task) {
    return task->backend != BACKEND_CPU && LIST_ANY(step, task->all, step_may_run_beside(*step));
}

static inline enum backend_id target_backend(const struct target *target) {
    return target->tasks[SCOPE_CASE].backend;
}
