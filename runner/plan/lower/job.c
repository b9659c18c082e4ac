#include "plan/lower/job.h"

#include <inttypes.h>
#include <string.h>

#include "backend/registry.h"
#include "job/buffer_init.h"
#include "job/job.h"
#include "job/serialize.h"
#include "plan/lower/buffer.h"
#include "plan/lower/calls.h"
#include "plan/lower/copies.h"
#include "plan/lower/devices.h"
#include "plan/lower/operation.h"
#include "plan/lower/program.h"
#include "plan/symbols/axis.h"

enum { MAX_OPERATIONS = 100000, MAX_ITERATIONS = 10 * MAX_OPERATIONS };

struct unrolling {
    const struct job_maker *maker;
    struct job *job;
    bool has_steps;
    struct hash_index named; /* from a step's scope to its position in `step_names` */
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
    entry.device = unrolling->maker->device_set->devices[entry.program->backend];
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
        name = template_fill(arena, &step->name, unrolling->maker->bindings, LANGUAGE_COUNT, error);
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
    if (job->operations.count >= MAX_OPERATIONS)
        return error_at(error, step->own->at, "a case may have %d operations", MAX_OPERATIONS);
    struct operation made;
    if (!jobs_make_operation(unrolling->maker, step, job, &made, error))
        return false;
    LIST_ADD(unrolling->maker->arena, job->operations, made);
    struct operation *operation = &job->operations.items[job->operations.count - 1];
    if ((step_has_program(step) && !add_program(unrolling, step, operation, error)) ||
        (unrolling->has_steps && !name_step(unrolling, step, operation, error)))
        return false;
    if (step->takes_host_memory && !backends[job->backend]->kernels_are_host_code)
        copies_stage_on_host(job, step->task == SCOPE_CASE, unrolling->maker->arena);
    return true;
}

/* Goes through the step's loops from `depth` on. */
static bool unroll(struct unrolling *unrolling, const struct step *step, size_t depth,
                   struct error *error) {
    struct bindings *bindings = unrolling->maker->bindings;
    if (!step->is_group)
        return add_operation(unrolling, step, error);
    bool ok = true;
    if (depth == step->loops.count) {
        EACH(inner, step->steps)
            ok = ok && unroll(unrolling, inner, 0, error);
        return ok;
    }
    const struct axis *axis = &bindings->symbols->axes.items[step->loops.items[depth]];
    struct axis_rows rows = {0};
    ok = axis_open(bindings, axis, AXIS_LOOP, &rows, error) &&
         ((unrolling->iterations += rows.count) <= MAX_ITERATIONS ||
          error_at(error, axis->at, "a case's loops may go round %d times in all", MAX_ITERATIONS));
    for (uint64_t position = 0; ok && position < rows.count; position++) {
        axis_bind(bindings, axis, &rows, position);
        ok = unroll(unrolling, step, depth + 1, error);
    }
    axis_rows_release(&rows);
    return ok;
}

static bool is_passed(const struct job *job, size_t buffer) {
    EACH(operation, job->operations)
        EACH_LEAF(argument, operation->arguments)
            if (argument->kind == ARGUMENT_BUFFER && argument->buffer == buffer)
                return true;
    return false;
}

/* If the last operation is a Python function, it returns the outputs that no operation takes. */
static void add_results(struct arena *arena, struct job *job) {
    struct operation *last = &job->operations.items[job->operations.count - 1];
    if (last->kind == OPERATION_COPY ||
        job->programs.items[last->program].program->language != LANGUAGE_PYTHON)
        return;
    for (size_t i = 0; i < job->buffers.count; i++) {
        if (job->buffers.items[i].role != ROLE_OUT || is_passed(job, i))
            continue;
        LIST_ADD(arena, last->arguments,
                 (struct argument){ARGUMENT_BUFFER, job->buffers.items[i].name, .buffer = i});
        last->result_count++;
    }
}

/* Adds the task's operations and programs. The job must have all of the target's buffers. */
static bool add_steps(const struct job_maker *maker, enum scope scope, struct job *job,
                      struct error *error) {
    const struct step *root = &maker->target->tasks[scope].root;
    struct unrolling unrolling = {maker, job, .has_steps = root->is_group};
    bool ok = unroll(&unrolling, root, 0, error);
    hash_index_release(&unrolling.programs);
    hash_index_release(&unrolling.named);
    copies_mark_images(job, maker->arena);
    if (ok && job->operations.count && (scope == SCOPE_CASE || scope == SCOPE_REFERENCE))
        add_results(maker->arena, job);
    calls_move_last(job, maker->arena);
    return ok && (job->operations.count || error_at(error, node_get(root->own, "steps")->at,
                                                    "these steps come to no operation at all"));
}

/* A plain reference on the CPU may need this many times a sample's timeout. */
enum { AUXILIARY_TIMEOUT_FACTOR = 10 };

/* A buffer as an auxiliary job has it. The case's inputs are a setup's outputs. */
static struct buffer auxiliary_buffer(struct buffer buffer, enum scope scope, bool is_own) {
    if (scope == SCOPE_SETUP)
        buffer.symbol = NULL;
    if (scope == SCOPE_SETUP && !is_own)
        buffer.role = buffer.init.kind == INIT_NONE ? ROLE_SCRATCH : ROLE_INOUT;
    struct buffer kept = {
        buffer.name,         buffer.type,        buffer.count, buffer.role, .symbol = buffer.symbol,
        .init = buffer.init, .rank = buffer.rank};
    memcpy(kept.shape, buffer.shape, sizeof kept.shape);
    return kept;
}

/* Makes the case's buffers use the files that the setup or reference will leave. */
static bool adopt_outputs(const struct job_maker *maker, enum scope scope, const struct job *job,
                          struct buffer *buffers, struct error *error) {
    bool produces = false;
    for (size_t i = 0; i < maker->target->buffers.count; i++) {
        struct buffer *buffer = &buffers[i];
        EACH(made, job->buffers) {
            if (made->name != buffer->name || !role_is_checked(made->role))
                continue;
            produces = true;
            struct data_file file = {
                arena_format(maker->arena, "%s%s", job->output_prefix, made->name), 0};
            if (scope == SCOPE_SETUP) {
                buffer->init = (struct buffer_init){INIT_SETUP, .file = file};
            } else if (buffer->check != CHECK_EXPECTED) {
                buffer->check = CHECK_EXPECTED;
                buffer->expected = file;
            }
        }
    }
    return produces ||
           error_at(error, maker->target->tasks[scope].root.own->at,
                    scope == SCOPE_SETUP
                        ? "the setup's args hold no input buffer for it to fill"
                        : "the reference's args hold no out or inout buffer, so it writes nothing");
}

/* An auxiliary job keeps only the buffers that it uses, so cases that differ in others share it. */
static void drop_unused_buffers(struct arena *arena, struct job *job) {
    size_t *positions = arena_new(arena, job->buffers.count, sizeof *positions), kept = 0;
    EACH(operation, job->operations)
        EACH_LEAF(argument, operation->arguments)
            if (argument->kind == ARGUMENT_BUFFER)
                positions[argument->buffer] = 1;
    for (size_t i = 0; i < job->buffers.count; i++)
        if (positions[i] || job->buffers.items[i].symbol) {
            positions[i] = kept;
            job->buffers.items[kept++] = job->buffers.items[i];
        }
    job->buffers.count = kept;
    EACH(operation, job->operations)
        EACH_LEAF(argument, operation->arguments)
            if (argument->kind == ARGUMENT_BUFFER)
                argument->buffer = positions[argument->buffer];
}

/* A harder input may be outside what the reference is meant for. It must then fail, rather than
 * give values that it read from beyond an array. */
static void add_trap_flags(struct arena *arena, struct job *job) {
    EACH(entry, job->programs) {
        struct program *program = (struct program *)entry->program;
        string_list flags = STRINGS(languages[program->language]->trap_flags);
        EACH(flag, flags)
            if (*flag)
                LIST_ADD(arena, program->flags, *flag);
        entry->key = program_key(program);
    }
}

static void name_outputs(const struct job_maker *maker, struct job *job) {
    job->output_prefix = NULL;
    job->output_prefix =
        arena_format(maker->arena, "%s/%016" PRIx64 ".", maker->folders.scratch, job_key(job));
}

static struct job *new_job(const struct job_maker *maker, enum scope scope) {
    struct job *job = arena_new(maker->arena, 1, sizeof *job);
    job->backend = maker->target->tasks[scope].backend;
    job->device = maker->device_set->devices[job->backend];
    job->device_count = 1;
    return job;
}

/* Gives an auxiliary job that has the target's buffers, and no steps yet. */
static struct job *start_auxiliary(const struct job_maker *maker, enum scope scope,
                                   const struct buffer *buffers) {
    const struct target *target = maker->target;
    struct job *job = new_job(maker, scope);
    job->uses_caches = true;
    job->sampling.timeout_s = target->experiment->measuring.timeout_s * AUXILIARY_TIMEOUT_FACTOR;
    for (size_t i = 0; i < target->buffers.count; i++)
        LIST_ADD(maker->arena, job->buffers,
                 auxiliary_buffer(buffers[i], scope, target->buffers.items[i].scope == scope));
    return job;
}

static struct job *make_auxiliary(const struct job_maker *maker, enum scope scope,
                                  struct buffer *buffers, struct error *error) {
    struct job *job = start_auxiliary(maker, scope, buffers);
    if (!add_steps(maker, scope, job, error))
        return NULL;
    drop_unused_buffers(maker->arena, job);
    if (input_is_harder(job, FIRST_INPUT))
        add_trap_flags(maker->arena, job);
    name_outputs(maker, job);
    return adopt_outputs(maker, scope, job, buffers, error) ? job : NULL;
}

static struct job *make_sensitivity(const struct job_maker *maker, const struct job *reference,
                                    struct buffer *buffers) {
    bool can_cancel = false;
    EACH(buffer, reference->buffers)
        can_cancel |= init_can_cancel(buffer);
    if (!can_cancel)
        return NULL;
    struct job *job = arena_new(maker->arena, 1, sizeof *job);
    *job = *reference;
    job->finds_sensitivity = true;
    name_outputs(maker, job);
    for (size_t i = 0; i < maker->target->buffers.count; i++)
        if (buffers[i].expected.path &&
            string_starts(buffers[i].expected.path, reference->output_prefix))
            buffers[i].sensitivity =
                arena_format(maker->arena, "%s%s", job->output_prefix, buffers[i].name);
    return job;
}

/* The check judges the outputs that are among its args. */
static bool adopt_check(const struct job_maker *maker, const struct job *job,
                        struct buffer *buffers, struct error *error) {
    struct location at = maker->target->tasks[SCOPE_CHECK].root.own->at;
    size_t count = maker->target->buffers.count;
    bool judges = false;
    EACH_LEAF(argument, job->operations.items[0].arguments) {
        struct buffer *buffer = &buffers[argument->buffer % count];
        if (argument->kind != ARGUMENT_BUFFER || buffer->role == ROLE_IN)
            continue;
        if (argument->buffer >= count && !buffer->expected.path && maker->draw.kind == INPUT_FIRST)
            return error_at(error, at, "the check takes reference.%s, and no reference writes '%s'",
                            buffer->name, buffer->name);
        if (argument->buffer < count && role_is_checked(buffer->role)) {
            buffer->check = CHECK_FUNCTION;
            judges = true;
        }
    }
    return judges || error_at(error, at, "the check's args hold no out or inout buffer to judge");
}

static struct job *make_check(const struct job_maker *maker, struct buffer *buffers,
                              struct error *error) {
    struct job *job = start_auxiliary(maker, SCOPE_CHECK, buffers);
    for (size_t i = 0, count = job->buffers.count; i < count; i++) {
        struct buffer references = job->buffers.items[i];
        LIST_ADD(maker->arena, job->buffers, references);
    }
    return add_steps(maker, SCOPE_CHECK, job, error) && adopt_check(maker, job, buffers, error)
               ? job
               : NULL;
}

/* All variants are timed alike, so one variant can decide what `auto` means in the others. Only the
 * host's clock covers several devices. Events would count the time of Python's interpreter. But
 * tracing a sequence slows the host that issues it, and does not see the host's own work. */
static enum timer automatic_timer(const struct target *target, const struct job *job) {
    const struct name_index *names = target->name_index;
    if (name_index_find(names, launch_options[OPTION_DEVICES]).is_set)
        return TIMER_HOST;
    if (names->traces[job->backend])
        return job_computes_on_host(job) ? TIMER_EVENTS : TIMER_KERNELS;
    return names->has_steps ? TIMER_EVENTS : TIMER_AUTO;
}

/* A policy such as `local` refers to the job's largest team. */
static void give_team_to_pages(struct job *job) {
    struct team team = {0};
    EACH(operation, job->operations)
        if (operation->launch.threads > team.threads)
            team = launch_team(&operation->launch);
    EACH(buffer, job->buffers)
        if (buffer->pages.policy != NUMA_AUTO)
            buffer->pages.team = team;
}

static struct job *make_case(const struct job_maker *maker, const struct buffer *buffers,
                             struct error *error) {
    const struct target *target = maker->target;
    const struct measure_options *measuring = &target->experiment->measuring;
    int cache, timer, caching, is_graph = 0;
    if (!bindings_choice(maker->bindings, target->cache, &cache, error) ||
        !bindings_choice(maker->bindings, target->timer, &timer, error) ||
        !bindings_choice(maker->bindings, target->compile_cache, &caching, error) ||
        (target->graph && !bindings_choice(maker->bindings, target->graph, &is_graph, error)))
        return NULL;
    struct job *job = new_job(maker, SCOPE_CASE);
    job->uses_caches = caching == 0;
    job->is_graph = is_graph;
    job->sampling = (struct sampling){measuring->repetitions, measuring->warmup,
                                      .cache = (enum cache_mode)cache, .timer = (enum timer)timer,
                                      .timeout_s = measuring->timeout_s};
    if (maker->draw.other_values)
        job->sampling = (struct sampling){.timer = TIMER_HOST, .timeout_s = measuring->timeout_s};
    for (size_t i = 0; i < target->buffers.count && target->buffers.items[i].scope == SCOPE_CASE;
         i++)
        LIST_ADD(maker->arena, job->buffers, buffers[i]);
    if (!devices_place_buffers(maker, job, error) || !add_steps(maker, SCOPE_CASE, job, error) ||
        !devices_check_all_work(maker, job, error))
        return NULL;
    give_team_to_pages(job);
    if (job->sampling.timer == TIMER_AUTO)
        job->sampling.timer = automatic_timer(target, job);
    return job;
}

bool jobs_make(struct bound_case *bound, struct files *files, struct draw draw,
               struct job_folders folders, struct arena *arena, struct case_jobs *jobs,
               struct error *error) {
    const struct target *target = bound->target;
    const struct job_maker *maker = &(struct job_maker){
        target, &bound->bindings, &bound->device_set, files, arena, folders, draw};
    struct buffer *buffers = arena_new(maker->arena, target->buffers.count, sizeof *buffers);
    *jobs = (struct case_jobs){0};
    struct errors errors = {.error = error};
    for (size_t i = 0; i < target->buffers.count; i++)
        errors_try(&errors, jobs_make_buffer(maker, &target->buffers.items[i], &buffers[i], error));
    if (!errors_finish(&errors))
        return false;
    jobs_redraw(maker, buffers);
    if (target_has(target, SCOPE_SETUP) &&
        !(jobs->of[SCOPE_SETUP] = make_auxiliary(maker, SCOPE_SETUP, buffers, error)))
        return false;
    jobs_harden(maker, buffers);
    if (target_has(target, SCOPE_REFERENCE) &&
        !(jobs->of[SCOPE_REFERENCE] = make_auxiliary(maker, SCOPE_REFERENCE, buffers, error)))
        return false;
    if (jobs->of[SCOPE_REFERENCE] && maker->draw.with_sensitivity)
        jobs->sensitivity = make_sensitivity(maker, jobs->of[SCOPE_REFERENCE], buffers);
    if ((target_has(target, SCOPE_CHECK) &&
         !(jobs->of[SCOPE_CHECK] = make_check(maker, buffers, error))) ||
        !(jobs->of[SCOPE_CASE] = make_case(maker, buffers, error)))
        return false;
    jobs->of[SCOPE_CASE]->check = jobs->of[SCOPE_CHECK];
    return true;
}
