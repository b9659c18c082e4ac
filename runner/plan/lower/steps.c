/* A task's steps, unrolled into a list of operations. */
#include <stdlib.h>

#include "job/serialize.h"
#include "plan/lower/job.h"
#include "plan/symbols/axis.h"

enum { MAX_OPERATIONS = 100000, MAX_ITERATIONS = 10 * MAX_OPERATIONS };

struct unrolling {
    const struct job_maker *maker;
    struct job *job;
    bool has_steps;
    struct hash_index named; /* steps, by scope, to their places among the job's step names */
    struct hash_index programs;
    size_t iterations;
};

static bool add_program(struct unrolling *unrolling, const struct step *step,
                        struct operation *operation, struct error *error) {
    struct job *job = unrolling->job;
    struct job_program entry = {.program = jobs_make_program(unrolling->maker, step, job, error)};
    if (!entry.program)
        return false;
    entry.key = program_key(entry.program);
    operation->program = hash_index_add(&unrolling->programs, entry.key, job->programs.count);
    if (operation->program == job->programs.count)
        LIST_ADD(unrolling->maker->arena, job->programs, entry);
    return true;
}

/* A step in a loop is named as it first occurs. */
static bool name_step(struct unrolling *unrolling, const struct step *step,
                      struct operation *operation, struct error *error) {
    struct arena *arena = unrolling->maker->arena;
    struct job *job = unrolling->job;
    operation->step =
        hash_index_add(&unrolling->named, hash_number(0, step->scope), job->step_names.count);
    if (operation->step < job->step_names.count)
        return true;
    const char *name;
    if (step->name.parts.count)
        name = template_fill(arena, &step->name, &unrolling->maker->target->bindings, BACKEND_COUNT,
                             error);
    else if (step->kind == OPERATION_COPY)
        name = arena_format(arena, "%s to %s",
                            job->buffers.items[operation->arguments.items[0].buffer].name,
                            job->buffers.items[operation->arguments.items[1].buffer].name);
    else
        name = job->programs.items[operation->program].program->kernel;
    LIST_ADD(arena, job->step_names, name);
    return name != NULL;
}

static bool add_operation(struct unrolling *unrolling, const struct step *step,
                          struct error *error) {
    struct job *job = unrolling->job;
    if (job->operations.count == MAX_OPERATIONS)
        return error_at(error, step->own->at, "a case may have %d operations", MAX_OPERATIONS);
    struct operation made;
    if (!jobs_make_operation(unrolling->maker, step, job, &made, error))
        return false;
    LIST_ADD(unrolling->maker->arena, job->operations, made);
    struct operation *operation = &job->operations.items[job->operations.count - 1];
    return (!step_has_program(step) || add_program(unrolling, step, operation, error)) &&
           (!unrolling->has_steps || name_step(unrolling, step, operation, error));
}

/* Goes through the step's loops from `depth` on. */
static bool unroll(struct unrolling *unrolling, const struct step *step, size_t depth,
                   struct error *error) {
    struct target *target = unrolling->maker->target;
    if (!step->is_group)
        return add_operation(unrolling, step, error);
    bool ok = true;
    if (depth == step->loops.count) {
        EACH(inner, step->steps)
            ok = ok && unroll(unrolling, inner, 0, error);
        return ok;
    }
    const struct axis *axis = &target->symbols.axes.items[step->loops.items[depth]];
    size_t width = axis->members.count;
    value_list rows = {0};
    ok = axis_list(&target->bindings, axis, AXIS_LOOP, &rows, error) &&
         ((unrolling->iterations += rows.count / width) <= MAX_ITERATIONS ||
          error_at(error, axis->at, "a case's loops may go round %d times in all", MAX_ITERATIONS));
    for (size_t at = 0; ok && at < rows.count; at += width) {
        for (size_t i = 0; i < width; i++)
            bindings_set(&target->bindings, axis->members.items[i], rows.items[at + i]);
        ok = unroll(unrolling, step, depth + 1, error);
    }
    free(rows.items);
    return ok;
}

bool jobs_add_steps(const struct job_maker *maker, enum scope scope, struct job *job,
                    struct error *error) {
    const struct step *root = &maker->target->tasks[scope].root;
    struct unrolling unrolling = {maker, job, .has_steps = root->is_group};
    bool ok = unroll(&unrolling, root, 0, error);
    hash_index_release(&unrolling.programs);
    hash_index_release(&unrolling.named);
    return ok && (job->operations.count || error_at(error, node_get(root->own, "steps")->at,
                                                    "these steps come to no operation at all"));
}
