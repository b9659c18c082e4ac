#include "supervisor/compile_queue.h"

#include <stdlib.h>

#include "backend/api/binary.h"
#include "backend/api/builtin_programs.h"
#include "backend/api/device.h"
#include "backend/registry.h"
#include "supervisor/prerequisites.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

/* A compiler that opens the device starts so slowly that it needs several programs to pay off. */
enum { PROGRAMS_PER_CONTEXT = 8 };

/* The last is the first of several: one for each enum dtype. */
enum builtin_program { BUILTIN_KERNELS, BUILTIN_CEILINGS, BUILTIN_TENSOR_CEILING };

/* Says where to find a program. The program is made again when a compiler is free, so that a long
 * queue takes little memory. */
struct compile_task {
    size_t row;
    enum scope scope; /* SCOPE_COUNT for ksweep's own kernels on the row's device */
    size_t position;  /* among the job's programs, or an enum builtin_program */
    uint64_t key;
    const struct device_info *device;
    /* Set for a prebuild, which builds an already compiled program for this launch. */
    uint64_t compiled_key;
    struct launch launch;
    struct draw draw; /* of the jobs that have the program */
};

typedef LIST(struct compile_task) compile_task_list;

static struct program builtin_program_of(const struct compile_task *task, struct arena *arena) {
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

/* The task that one compiler of the pool is working on. */
struct pool_slot {
    struct arena arena;
    const struct compile_task *task;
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

/* Stores each task's result under its key. At most `most` compilers work at once. */
static bool pool_run(struct supervisor *supervisor, compile_task_list tasks, size_t most,
                     struct error *error) {
    size_t size = pool_size(tasks, most);
    struct child **children = memory_new(size, sizeof *children);
    struct pool_slot *slots = memory_new(size, sizeof *slots);
    size_t sent = 0, busy = 0;
    bool ok = true;
    for (; ok && sent < size; sent++, busy++)
        ok = assign(supervisor, &children[sent], &slots[sent], &tasks.items[sent], error);
    for (struct child *done; ok && busy && (done = supervisor_wait(supervisor, children, size));) {
        size_t index = 0;
        while (children[index] != done)
            index++;
        store_result(supervisor, done, &slots[index]);
        supervisor->progress.done++;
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

/* Fewer builds than this are left to the launches, which need no new process for them. */
enum { MIN_PREBUILDS = 8 };

struct compile_queues {
    compile_task_list together, alone, prebuilds;
    struct hash_index seen;
};

static void enqueue(struct supervisor *supervisor, struct compile_queues *queues,
                    struct compile_task task, compile_task_list *queue) {
    struct prerequisite *result = prerequisite_find(supervisor, task.key);
    bool is_due = result->status == STATUS_PENDING ||
                  (queue == &queues->alone && result->status == STATUS_OK);
    if (is_due && hash_index_insert(&queues->seen, task.key))
        LIST_ADD(NULL, *queue, task);
}

/* Returns 0 for an operation that is not built ahead, as when there is no cache to keep it in. */
static uint64_t prebuild_key(const struct job *job, const struct operation *operation) {
    const size_t *block = operation->launch.block;
    if (!job->device->builds_at_launch || !job->uses_caches ||
        operation->kind != OPERATION_KERNEL || !block[0])
        return 0;
    return hash_bytes(job->programs.items[operation->program].key, block,
                      sizeof operation->launch.block);
}

static void enqueue_prebuilds(struct supervisor *supervisor, struct compile_queues *queues,
                              size_t row, const struct job *job) {
    EACH(operation, job->operations) {
        uint64_t key = prebuild_key(job, operation);
        if (key)
            enqueue(supervisor, queues,
                    (struct compile_task){row, SCOPE_CASE, operation->program, key, job->device,
                                          job->programs.items[operation->program].key,
                                          .launch = operation->launch},
                    &queues->prebuilds);
    }
}

static void enqueue_builtin(struct supervisor *supervisor, struct compile_queues *queues,
                            const struct device_info *device, size_t which, struct arena *arena) {
    struct compile_task task = {.scope = SCOPE_COUNT, .position = which, .device = device};
    struct program program = builtin_program_of(&task, arena);
    task.key = program_key(&program);
    enqueue(supervisor, queues, task, &queues->together);
}

/* If its interpreter does not start, a program has its result. */
static void start_interpreter(struct supervisor *supervisor, const struct job_program *entry) {
    struct interpreter *interpreter =
        interpreter_for_program(&supervisor->interpreters, supervisor->scratch, entry->program);
    struct prerequisite *result = prerequisite_find(supervisor, entry->key);
    struct failure failure;
    if (interpreter && result->status == STATUS_PENDING &&
        !interpreter_start(interpreter, &failure))
        *result = (struct prerequisite){failure.status,
                                        .reason = arena_string(&supervisor->arena, failure.reason)};
}

static void enqueue_programs(struct supervisor *supervisor, struct compile_queues *queues,
                             size_t row, struct draw draw, const struct case_jobs *jobs) {
    for (enum scope scope = SCOPE_COUNT; scope--;)
        for (size_t i = 0; jobs->of[scope] && i < jobs->of[scope]->programs.count; i++) {
            const struct job_program *entry = &jobs->of[scope]->programs.items[i];
            start_interpreter(supervisor, entry);
            enqueue(supervisor, queues,
                    (struct compile_task){row, scope, i, entry->key, entry->device, .draw = draw},
                    entry->program->uses_caches ? &queues->together : &queues->alone);
        }
}

/* All of the harder inputs have one build of the reference. */
static bool enqueue_other_inputs(struct supervisor *supervisor, struct compile_queues *queues,
                                 size_t row, struct arena *arena, struct error *error) {
    for (size_t other = 0; other <= case_other_value_count(supervisor, row); other++) {
        struct draw draw = {other ? INPUT_FIRST : INPUT_HARDER, .other_values = other};
        struct case_jobs jobs;
        if (!plan_jobs(supervisor->plan, row, draw, supervisor->batch_folders, arena, &jobs, error))
            return false;
        enqueue_programs(supervisor, queues, row, draw, &jobs);
    }
    return true;
}

static bool enqueue_case(struct supervisor *supervisor, struct compile_queues *queues, size_t row,
                         struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    struct prerequisite blocker;
    bool ok = plan_jobs(supervisor->plan, row, (struct draw){0}, supervisor->batch_folders, &arena,
                        &jobs, error);
    if (ok && case_is_ready(supervisor, row, &jobs, CASE_STAGE_COMPILE, &arena, &blocker)) {
        const struct device_info *device = jobs.of[SCOPE_CASE]->device;
        const struct results *results = supervisor->journal ? supervisor->journal->results : NULL;
        if (backends[device->backend]->builtin_kernels)
            enqueue_builtin(supervisor, queues, device, BUILTIN_KERNELS, &arena);
        if (results && ceilings_are_due(results, &results->rows.items[row])) {
            struct arithmetic arithmetic = results->rows.items[row].summary.arithmetic;
            enqueue_builtin(supervisor, queues, device, BUILTIN_CEILINGS, &arena);
            if (arithmetic.is_tensor && device_has_tensor_cores(device, arithmetic.type))
                enqueue_builtin(supervisor, queues, device,
                                BUILTIN_TENSOR_CEILING + arithmetic.type, &arena);
        }
        enqueue_programs(supervisor, queues, row, (struct draw){0}, &jobs);
        enqueue_prebuilds(supervisor, queues, row, jobs.of[SCOPE_CASE]);
        ok = !results || enqueue_other_inputs(supervisor, queues, row, &arena, error);
    }
    arena_release(&arena);
    return ok;
}

/* A failed prebuild blocks nothing: the launch builds instead, and says what is wrong. */
static bool prebuild(struct supervisor *supervisor, compile_task_list tasks, struct error *error) {
    LIST_KEEP(task, tasks, prerequisite_find(supervisor, task->compiled_key)->status == STATUS_OK);
    bool measures = supervisor->journal != NULL;
    if (!measures || tasks.count < MIN_PREBUILDS || supervisor->jobs < 2 || signal_caught())
        return true;
    progress_begin(&supervisor->progress, tasks.count, "Building for each block size");
    return pool_run(supervisor, tasks, supervisor->jobs, error);
}

struct builtin_compile {
    struct child *child;
    struct pool_slot slot;
    struct compile_task task;
};

/* ksweep's own kernels take longer to compile than a small kernel does, and setups and references
 * do not need them. So if each task can have a compiler, theirs is left running. */
static bool start_builtin_apart(struct supervisor *supervisor, struct compile_queues *queues,
                                struct error *error) {
    if (queues->alone.count || queues->prebuilds.count || queues->together.count > supervisor->jobs)
        return true;
    EACH(task, queues->together) {
        if (task->scope != SCOPE_COUNT || task->position != BUILTIN_KERNELS ||
            task->device->compiles_in_context)
            continue;
        struct builtin_compile *apart = supervisor->builtin_compile = memory_new(1, sizeof *apart);
        apart->task = *task;
        *task = queues->together.items[--queues->together.count];
        return assign(supervisor, &apart->child, &apart->slot, &apart->task, error);
    }
    return true;
}

void compile_finish(struct supervisor *supervisor) {
    struct builtin_compile *apart = supervisor->builtin_compile;
    if (!apart)
        return;
    if (apart->child && supervisor_wait(supervisor, &apart->child, 1))
        store_result(supervisor, apart->child, &apart->slot);
    supervisor_dismiss(supervisor, &apart->child);
    arena_release(&apart->slot.arena);
    free(apart);
    supervisor->builtin_compile = NULL;
}

bool compile_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    bool ok = compile_begin(supervisor, batch, error);
    compile_finish(supervisor);
    return ok;
}

bool compile_begin(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    struct compile_queues queues = {0};
    bool ok = true;
    EACH(row, batch->rows)
        ok = ok && enqueue_case(supervisor, &queues, *row, error);
    ok = ok && start_builtin_apart(supervisor, &queues, error);
    size_t programs = queues.together.count + queues.alone.count;
    if (ok && programs)
        progress_begin(&supervisor->progress, programs, "Compiling");
    ok = ok && pool_run(supervisor, queues.together, supervisor->jobs, error) &&
         pool_run(supervisor, queues.alone, 1, error) &&
         prebuild(supervisor, queues.prebuilds, error);
    free(queues.prebuilds.items);
    free(queues.together.items);
    free(queues.alone.items);
    hash_index_release(&queues.seen);
    return ok;
}

double compile_spent_ms(struct supervisor *supervisor, const struct job *job) {
    struct hash_index counted = {0};
    double spent_ms = 0;
    EACH(program, job->programs)
        spent_ms += prerequisite_find(supervisor, program->key)->compile_ms;
    EACH(operation, job->operations) {
        uint64_t key = prebuild_key(job, operation);
        if (key && hash_index_insert(&counted, key))
            spent_ms += prerequisite_find(supervisor, key)->compile_ms;
    }
    hash_index_release(&counted);
    return spent_ms;
}
