#include "supervisor/compile_pool.h"

#include <stdlib.h>

#include "backend/api/backend.h"
#include "supervisor/stages.h"
#include "worker/measure/ceilings.h"

/* A compiler that opens the device starts so slowly that it needs several programs to pay off. */
enum { PROGRAMS_A_CONTEXT = 8 };

struct program builtin_program_of(const struct compile_task *task, struct arena *arena) {
    return (task->position == BUILTIN_KERNELS ? builtin_kernels_program
                                              : ceiling_program)(arena, task->device);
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

/* A place in the pool. */
struct pool_slot {
    struct arena arena;
    const struct compile_task *task;
    struct program program;
};

static bool assign(struct supervisor *supervisor, struct child **child, struct pool_slot *slot,
                   const struct compile_task *task, struct error *error) {
    struct request request =
        supervisor_request(supervisor, task->compiled_key ? REQUEST_PREBUILD : REQUEST_COMPILE);
    arena_release(&slot->arena);
    slot->task = task;
    if (!program_of(supervisor, task, &slot->arena, &slot->program, error))
        return false;
    if (*child && ((*child)->is_spent || !slot->program.uses_caches))
        supervisor_dismiss(supervisor, child);
    if (!slot->program.uses_caches)
        supervisor_reap(supervisor);
    if (!*child && !(*child = supervisor_spawn(supervisor, task->device->backend,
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
    supervisor->progress.done++;
    if (child->reply.compiler && !slot->program.is_embedded &&
        slot->task->draw.kind == INPUT_FIRST && supervisor->provenance)
        provenance_add_compiler(supervisor->provenance, backends[slot->task->device->backend].name,
                                child->reply.compiler, slot->program.flags);
}

static size_t pool_size(compile_task_list tasks, size_t most) {
    size_t eighths = 0;
    EACH(task, tasks)
        eighths += task->device->compiles_in_context ? 1 : PROGRAMS_A_CONTEXT;
    size_t size = round_up(eighths, PROGRAMS_A_CONTEXT) / PROGRAMS_A_CONTEXT;
    return size < most ? size : most;
}

bool pool_run(struct supervisor *supervisor, compile_task_list tasks, size_t most,
              struct error *error) {
    size_t size = pool_size(tasks, most);
    struct child **children = memory_new(size, sizeof *children);
    struct pool_slot *slots = memory_new(size, sizeof *slots);
    size_t sent = 0, busy = 0;
    bool ok = true;
    for (; ok && sent < size && sent < tasks.count; sent++, busy++)
        ok = assign(supervisor, &children[sent], &slots[sent], &tasks.items[sent], error);
    for (struct child *done; ok && busy && (done = supervisor_wait(supervisor, children, size));) {
        size_t index = 0;
        while (children[index] != done)
            index++;
        store_result(supervisor, done, &slots[index]);
        if (sent < tasks.count) {
            ok = assign(supervisor, &children[index], &slots[index], &tasks.items[sent++], error);
        } else {
            supervisor_dismiss(supervisor, &children[index]);
            busy--;
        }
    }
    for (size_t index = 0; index < size; index++) {
        supervisor_dismiss(supervisor, &children[index]);
        arena_release(&slots[index].arena);
    }
    free(children);
    free(slots);
    return ok;
}
