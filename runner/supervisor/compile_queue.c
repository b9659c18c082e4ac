#include "supervisor/compile_queue.h"

#include <stdlib.h>

#include "backend/registry.h"
#include "supervisor/prerequisites.h"
#include "supervisor/signals.h"
#include "supervisor/workers.h"

/* Fewer builds than this are left to the launches, which need no new process for them. */
enum { MIN_PREBUILDS = 8 };

struct compile_queues {
    compile_task_list together, alone, prebuilds;
    struct hash_index seen;
    size_t turn;
    bool has_python;
};

static void enqueue(struct supervisor *supervisor, struct compile_queues *queues,
                    struct compile_task task, compile_task_list *queue) {
    struct prerequisite *result = prerequisite_find(supervisor, task.key);
    bool is_due = result->status == STATUS_PENDING ||
                  (queue == &queues->alone && result->status == STATUS_OK);
    task.turn = queues->turn;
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
            queues->has_python |=
                languages[entry->program->language]->is_interpreted &&
                prerequisite_find(supervisor, entry->key)->status == STATUS_PENDING;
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

/* Takes over the list. */
static bool run_all(struct supervisor *supervisor, compile_task_list tasks, size_t most,
                    struct error *error) {
    compile_pool_start(supervisor, tasks, signal_caught() ? 0 : most);
    bool ok = compile_pool_await_all(supervisor, error);
    compile_pool_stop(supervisor);
    return ok;
}

/* A failed prebuild blocks nothing: the launch builds instead, and says what is wrong. */
static void choose_prebuilds(struct supervisor *supervisor, compile_task_list *tasks) {
    LIST_KEEP(task, *tasks, prerequisite_find(supervisor, task->compiled_key)->status == STATUS_OK);
    bool measures = supervisor->journal != NULL;
    if (!measures || tasks->count < MIN_PREBUILDS || supervisor->jobs < 2)
        tasks->count = 0;
}

static bool run_in_order(struct supervisor *supervisor, struct compile_queues queues,
                         struct error *error) {
    bool ok = run_all(supervisor, queues.together, supervisor->jobs, error);
    ok = run_all(supervisor, queues.alone, 1, error) && ok;
    choose_prebuilds(supervisor, &queues.prebuilds);
    return run_all(supervisor, queues.prebuilds, supervisor->jobs, error) && ok;
}

bool compile_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    bool leaves_gpus_alone, ok = compile_begin(supervisor, batch, &leaves_gpus_alone, error) &&
                                 compile_pool_await_all(supervisor, error);
    compile_pool_stop(supervisor);
    return ok;
}

bool compile_begin(struct supervisor *supervisor, const struct batch *batch,
                   bool *leaves_gpus_alone, struct error *error) {
    struct compile_queues queues = {0};
    bool ok = true;
    for (; ok && queues.turn < batch->rows.count; queues.turn++)
        ok = enqueue_case(supervisor, &queues, batch->rows.items[queues.turn], error);
    hash_index_release(&queues.seen);
    if (!ok)
        queues.together.count = queues.alone.count = queues.prebuilds.count = 0;
    bool is_ordered = queues.alone.count || queues.prebuilds.items ||
                      LIST_ANY(task, queues.together, task->device->compiles_in_context);
    *leaves_gpus_alone = !is_ordered && !queues.has_python; /* an import may do anything */
    supervisor->compile_pool.keeps_children = supervisor->search && *leaves_gpus_alone;
    if (is_ordered || !ok)
        return run_in_order(supervisor, queues, error) && ok;
    compile_pool_start(supervisor, queues.together, supervisor->jobs);
    return true;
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
