#include "supervisor/compile_pool.h"

#include <stdlib.h>

#include "backend/api/builtin_programs.h"
#include "backend/api/device.h"
#include "backend/registry.h"
#include "supervisor/prerequisites.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

/* A compiler that opens the device starts so slowly that it needs several programs to pay off. */
enum { PROGRAMS_PER_CONTEXT = 8 };

struct program builtin_program_of(const struct compile_task *task, struct arena *arena) {
    if (task->position >= BUILTIN_TENSOR_CEILING)
        return tensor_ceiling_program(arena, backends[task->device->backend], task->device,
                                      (enum dtype)(task->position - BUILTIN_TENSOR_CEILING));
    return (task->position == BUILTIN_KERNELS ? builtin_kernels_program : ceiling_program)(
        arena, backends[task->device->backend], task->device);
}

static bool program_of(struct supervisor *supervisor, const struct compile_task *task,
                       struct arena *arena, struct program *program, struct error *error) {
    struct case_jobs jobs;
    if (task->scope == SCOPE_COUNT)
        *program = builtin_program_of(task, arena);
    else if (plan_jobs(supervisor->plan, task->row, task->draw, supervisor->batch_folders, arena,
                       &jobs, error))
        *program = *jobs.of[task->scope]->programs.items[task->position].program;
    else
        return false;
    return true;
}

struct pool_slot {
    struct arena arena;
    const struct compile_task *task; /* NULL while its compiler is idle */
    struct program program;
};

static bool needs_device_alone(const struct compile_task *task) {
    return task->device->compiles_in_context && task->device->traits.takes_one_context;
}

static bool assign(struct supervisor *supervisor, struct child **child, struct pool_slot *slot,
                   const struct compile_task *task, struct error *error) {
    struct request request =
        supervisor_request(supervisor, task->compiled_key ? REQUEST_PREBUILD : REQUEST_COMPILE);
    arena_release(&slot->arena);
    slot->task = task;
    if (!program_of(supervisor, task, &slot->arena, &slot->program, error))
        return false;
    /* An import leaves modules behind, so each has a new process. */
    struct interpreter *interpreter =
        interpreter_for_program(&supervisor->interpreters, supervisor->scratch, &slot->program);
    if (*child &&
        ((*child)->is_spent || !slot->program.uses_caches || interpreter || (*child)->interpreter))
        supervisor_dismiss(supervisor, child);
    if (!slot->program.uses_caches || needs_device_alone(task))
        supervisor_reap(supervisor);
    if (!*child && !(*child = supervisor_spawn(supervisor, task->device->backend, interpreter,
                                               slot->program.uses_caches, error)))
        return false;
    request.program = slot->program;
    request.launch = task->launch;
    request.device = *task->device;
    child_send(*child, &request);
    return true;
}

static void store_result(struct supervisor *supervisor, const struct child *child,
                         const struct pool_slot *slot) {
    struct prerequisite result = prerequisite_of_reply(&supervisor->arena, child);
    /* A compiler's crash is the case's compile error, not a kernel's crash. */
    result.status = result.status == STATUS_CRASHED ? STATUS_COMPILE_ERROR : result.status;
    *prerequisite_find(supervisor, slot->task->key) = result;
    supervisor->has_filled_cache |= !child->reply.was_cached && !slot->task->compiled_key;
    if (child->reply.compiler && !slot->program.is_embedded &&
        slot->task->draw.kind == INPUT_FIRST && supervisor->run_json)
        run_json_add_compiler(supervisor->run_json, backends[slot->task->device->backend]->name,
                              child->reply.compiler, slot->program.flags);
}

static size_t pool_size(compile_task_list tasks, size_t most) {
    size_t eighths = 0;
    if (LIST_ANY(task, tasks, needs_device_alone(task)))
        return 1;
    EACH(task, tasks)
        eighths += task->device->compiles_in_context ? 1 : PROGRAMS_PER_CONTEXT;
    size_t size = round_up(eighths, PROGRAMS_PER_CONTEXT) / PROGRAMS_PER_CONTEXT;
    return size < most ? size : most;
}

/* Gives each idle compiler a task, or dismisses it if there is none. */
static void fill(struct supervisor *supervisor) {
    struct compile_pool *pool = &supervisor->compile_pool;
    for (size_t i = 0; i < pool->children.count && !pool->is_paused && !pool->has_failed; i++) {
        if (pool->slots[i].task)
            continue;
        if (i < pool->size && pool->sent < pool->tasks.count)
            pool->has_failed = !assign(supervisor, &pool->children.items[i], &pool->slots[i],
                                       &pool->tasks.items[pool->sent++], &pool->error);
        else if (!pool->keeps_children)
            supervisor_dismiss(supervisor, &pool->children.items[i]);
    }
}

void compile_pool_start(struct supervisor *supervisor, compile_task_list tasks, size_t most) {
    struct compile_pool *pool = &supervisor->compile_pool;
    free(pool->tasks.items);
    pool->tasks = tasks;
    pool->sent = pool->done = 0;
    pool->size = pool_size(tasks, most);
    pool->is_paused = pool->is_quiet = false;
    while (pool->children.count < pool->size)
        LIST_ADD(NULL, pool->children, (struct child *)NULL);
    free(pool->slots);
    pool->slots = memory_new(pool->children.count, sizeof *pool->slots);
    fill(supervisor);
}

void compile_pool_take(struct supervisor *supervisor, struct child *child) {
    struct compile_pool *pool = &supervisor->compile_pool;
    size_t i = 0;
    while (pool->children.items[i] != child)
        i++;
    store_result(supervisor, child, &pool->slots[i]);
    arena_release(&pool->slots[i].arena);
    pool->slots[i].task = NULL;
    pool->done++;
    fill(supervisor);
}

size_t compile_pool_turns_done(const struct compile_pool *pool) {
    size_t turns = pool->sent < pool->tasks.count ? pool->tasks.items[pool->sent].turn : SIZE_MAX;
    for (size_t i = 0; i < pool->children.count; i++) {
        const struct compile_task *task = pool->slots[i].task;
        turns = task && task->scope != SCOPE_COUNT && task->turn < turns ? task->turn : turns;
    }
    return turns;
}

/* Those of a row come before its other tasks, so they have been sent by the end of its turn. */
bool compile_pool_has_builtins(const struct compile_pool *pool) {
    for (size_t i = 0; i < pool->children.count; i++)
        if (pool->slots[i].task && pool->slots[i].task->scope == SCOPE_COUNT)
            return true;
    return false;
}

static bool await(struct supervisor *supervisor, size_t turns, bool with_builtins,
                  struct error *error) {
    struct compile_pool *pool = &supervisor->compile_pool;
    while (!pool->has_failed && !signal_caught() &&
           (compile_pool_turns_done(pool) < turns ||
            (with_builtins && compile_pool_has_builtins(pool)))) {
        if (!pool->is_quiet)
            progress_count(&supervisor->progress, pool->done, pool->tasks.count,
                           pool->tasks.items[0].compiled_key ? "Building for each block size"
                                                             : "Compiling");
        supervisor_poll(supervisor, NULL, WAIT_COMPILERS);
    }
    if (pool->has_failed)
        *error = pool->error;
    return !pool->has_failed;
}

bool compile_pool_await_turns(struct supervisor *supervisor, size_t turns, struct error *error) {
    return await(supervisor, turns, false, error);
}

bool compile_pool_await_builtins(struct supervisor *supervisor, struct error *error) {
    return await(supervisor, 0, true, error);
}

bool compile_pool_await_all(struct supervisor *supervisor, struct error *error) {
    return await(supervisor, SIZE_MAX, true, error);
}

void compile_pool_pause(struct supervisor *supervisor) {
    struct compile_pool *pool = &supervisor->compile_pool;
    pool->is_paused = true;
    while (pool->done < pool->sent && !pool->has_failed && !signal_caught())
        supervisor_poll(supervisor, NULL, WAIT_COMPILERS);
    supervisor_reap(supervisor);
}

void compile_pool_resume(struct supervisor *supervisor) {
    supervisor->compile_pool.is_paused = false;
    fill(supervisor);
}

void compile_pool_stop(struct supervisor *supervisor) {
    struct compile_pool *pool = &supervisor->compile_pool;
    for (size_t i = 0; i < pool->children.count; i++) {
        if (pool->slots[i].task || !pool->keeps_children)
            supervisor_dismiss(supervisor, &pool->children.items[i]);
        arena_release(&pool->slots[i].arena);
        pool->slots[i].task = NULL;
    }
    pool->sent = pool->done = pool->tasks.count = 0;
}

void compile_pool_release(struct supervisor *supervisor) {
    struct compile_pool *pool = &supervisor->compile_pool;
    pool->keeps_children = false;
    compile_pool_stop(supervisor);
    free(pool->tasks.items);
    free(pool->children.items);
    free(pool->slots);
    *pool = (struct compile_pool){0};
}
