/* What a batch needs of the compile pool. */
#include <stdlib.h>

#include "backend/api/backend.h"
#include "supervisor/compile_pool.h"
#include "supervisor/signals.h"
#include "supervisor/stages.h"

/* Fewer builds than this are left to the launches, which need no new process for them. */
enum { MIN_PREBUILDS = 8 };

struct compile_queues {
    compile_task_list together, alone, prebuilds;
    struct hash_index seen;
};

static void enqueue(struct supervisor *supervisor, struct compile_queues *queues,
                    struct compile_task task, compile_task_list *queue) {
    size_t count = queues->seen.count;
    struct prerequisite *result = prerequisite_find(supervisor, task.key);
    bool is_due = result->status == STATUS_PENDING ||
                  (queue == &queues->alone && result->status == STATUS_OK);
    if (is_due && hash_index_add(&queues->seen, task.key, count) == count)
        LIST_ADD(NULL, *queue, task);
}

/* 0 for an operation that is not built ahead, as when there is no cache to keep it in. */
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
                            struct compile_task task, struct arena *arena) {
    struct program program = builtin_program_of(&task, arena);
    task.key = program_key(&program);
    enqueue(supervisor, queues, task, &queues->together);
}

static void enqueue_programs(struct supervisor *supervisor, struct compile_queues *queues,
                             size_t row, struct draw draw, const struct case_jobs *jobs) {
    for (enum scope scope = SCOPE_COUNT; scope--;)
        for (size_t i = 0; jobs->of[scope] && i < jobs->of[scope]->programs.count; i++) {
            const struct job_program *entry = &jobs->of[scope]->programs.items[i];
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
        if (backends[device->backend].has_blocks)
            enqueue_builtin(
                supervisor, queues,
                (struct compile_task){row, SCOPE_COUNT, BUILTIN_KERNELS, .device = device}, &arena);
        if (results && ceilings_are_due(results, &results->rows.items[row]))
            enqueue_builtin(
                supervisor, queues,
                (struct compile_task){row, SCOPE_COUNT, BUILTIN_CEILINGS, .device = device},
                &arena);
        enqueue_programs(supervisor, queues, row, (struct draw){0}, &jobs);
        enqueue_prebuilds(supervisor, queues, row, jobs.of[SCOPE_CASE]);
        ok = !results || enqueue_other_inputs(supervisor, queues, row, &arena, error);
    }
    arena_release(&arena);
    return ok;
}

/* A prebuild that fails is no obstacle: the launch builds instead, and says what is wrong. */
static bool prebuild(struct supervisor *supervisor, compile_task_list tasks, struct error *error) {
    size_t kept = 0;
    EACH(task, tasks)
        if (prerequisite_find(supervisor, task->compiled_key)->status == STATUS_OK)
            tasks.items[kept++] = *task;
    tasks.count = kept;
    bool measures = supervisor->journal != NULL;
    if (!measures || tasks.count < MIN_PREBUILDS || supervisor->jobs < 2 || signal_caught())
        return true;
    progress_begin(&supervisor->progress, tasks.count, "Building for each block size");
    return pool_run(supervisor, tasks, supervisor->jobs, error);
}

bool compile_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    struct compile_queues queues = {0};
    bool ok = true;
    EACH(row, batch->rows)
        ok = ok && enqueue_case(supervisor, &queues, *row, error);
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
        size_t count = counted.count;
        if (key && hash_index_add(&counted, key, count) == count)
            spent_ms += prerequisite_find(supervisor, key)->compile_ms;
    }
    hash_index_release(&counted);
    return spent_ms;
}
