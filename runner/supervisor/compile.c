/* The compile pool. Its members are processes, since NVRTC gains little from threads, and a
 * compiler that crashes or hangs then costs one program. */
#include <stdlib.h>

#include "backend/backend.h"
#include "supervisor/signals.h"
#include "supervisor/stages.h"
#include "worker/ceiling.h"

/* A compiler that opens the device starts so slowly that it needs several programs to pay off. */
enum { PROGRAMS_A_CONTEXT = 8 };
/* Fewer builds than this are left to the launches, which need no new process for them. */
enum { LEAST_PREBUILDS = 8 };

enum own_program { OWN_ASSIST, OWN_CEILING };

/* Programs are made again when their turn comes, so that a long queue takes little memory. */
struct order {
    size_t row;
    enum scope scope; /* SCOPE_COUNT for ksweep's own kernels on the row's device */
    size_t position;  /* among the job's programs, or an enum own_program */
    uint64_t key;
    enum backend_id backend;
    /* Only to build a program that is compiled, for this launch. */
    uint64_t compiled_key;
    struct launch launch;
};

typedef LIST(struct order) order_list;

struct queues {
    order_list together, alone, prebuilds;
    struct hash_index seen;
};

static void enlist(struct supervisor *supervisor, struct queues *queues, struct order order,
                   order_list *queue) {
    size_t count = queues->seen.count;
    struct outcome *outcome = outcome_find(supervisor, order.key);
    bool is_due = outcome->status == STATUS_PENDING ||
                  (queue == &queues->alone && outcome->status == STATUS_OK);
    if (is_due && hash_index_add(&queues->seen, order.key, count) == count)
        LIST_ADD(NULL, *queue, order);
}

/* 0 for an operation that is not built ahead, as when there is no cache to keep it in. */
static uint64_t prebuild_key(const struct supervisor *supervisor, const struct job *job,
                             const struct operation *operation) {
    const size_t *block = operation->launch.block;
    if (!supervisor->plan->devices[job->backend]->builds_at_launch || !job->uses_caches ||
        operation->kind != OPERATION_KERNEL || !block[0])
        return 0;
    return hash_bytes(job->programs.items[operation->program].key, block,
                      sizeof operation->launch.block);
}

static void enlist_prebuilds(struct supervisor *supervisor, struct queues *queues, size_t row,
                             const struct job *job) {
    EACH(operation, job->operations) {
        uint64_t key = prebuild_key(supervisor, job, operation);
        if (key)
            enlist(supervisor, queues,
                   (struct order){row, SCOPE_CASE, operation->program, key, job->backend,
                                  job->programs.items[operation->program].key, operation->launch},
                   &queues->prebuilds);
    }
}

static struct program own_program(const struct supervisor *supervisor, const struct order *order,
                                  struct arena *arena) {
    return (order->position == OWN_ASSIST ? assist_program : ceiling_program)(
        arena, supervisor->plan->devices[order->backend]);
}

static void enlist_own(struct supervisor *supervisor, struct queues *queues, struct order order,
                       struct arena *arena) {
    struct program program = own_program(supervisor, &order, arena);
    order.key = program_key(&program);
    enlist(supervisor, queues, order, &queues->together);
}

static bool enlist_case(struct supervisor *supervisor, struct queues *queues, size_t row,
                        struct error *error) {
    struct arena arena = {0};
    struct case_jobs jobs;
    struct outcome obstacle;
    bool ok = plan_jobs(supervisor->plan, row, &arena, &jobs, error);
    if (ok && case_is_clear(supervisor, row, &jobs, MILESTONE_COMPILE, &arena, &obstacle)) {
        enum backend_id backend = jobs.of[SCOPE_CASE]->backend;
        const struct results *results = supervisor->journal ? supervisor->journal->results : NULL;
        if (backends[backend].has_blocks)
            enlist_own(supervisor, queues,
                       (struct order){row, SCOPE_COUNT, OWN_ASSIST, .backend = backend}, &arena);
        if (results && ceilings_are_due(results, &results->rows.items[row]))
            enlist_own(supervisor, queues,
                       (struct order){row, SCOPE_COUNT, OWN_CEILING, .backend = backend}, &arena);
        for (enum scope scope = SCOPE_COUNT; scope--;)
            for (size_t i = 0; jobs.of[scope] && i < jobs.of[scope]->programs.count; i++) {
                const struct job_program *entry = &jobs.of[scope]->programs.items[i];
                enlist(
                    supervisor, queues,
                    (struct order){row, scope, i, entry->key, .backend = entry->program->backend},
                    entry->program->uses_caches ? &queues->together : &queues->alone);
            }
        enlist_prebuilds(supervisor, queues, row, jobs.of[SCOPE_CASE]);
    }
    arena_release(&arena);
    return ok;
}

static bool program_of(struct supervisor *supervisor, const struct order *order,
                       struct arena *arena, struct program *program, struct error *error) {
    struct case_jobs jobs;
    if (order->scope == SCOPE_COUNT)
        *program = own_program(supervisor, order, arena);
    else if (plan_jobs(supervisor->plan, order->row, arena, &jobs, error))
        *program = *jobs.of[order->scope]->programs.items[order->position].program;
    else
        return false;
    return true;
}

/* A place in the pool. */
struct seat {
    struct arena arena;
    const struct order *order;
    struct program program;
};

static bool assign(struct supervisor *supervisor, struct child **child, struct seat *seat,
                   const struct order *order, struct error *error) {
    struct request request =
        supervisor_request(supervisor, order->compiled_key ? REQUEST_PREBUILD : REQUEST_COMPILE);
    arena_release(&seat->arena);
    seat->order = order;
    if (!program_of(supervisor, order, &seat->arena, &seat->program, error))
        return false;
    if (*child && ((*child)->is_spent || !seat->program.uses_caches))
        supervisor_dismiss(supervisor, child);
    if (!seat->program.uses_caches)
        supervisor_see_off(supervisor);
    if (!*child &&
        !(*child = supervisor_spawn(supervisor, order->backend, seat->program.uses_caches, error)))
        return false;
    request.program = seat->program;
    request.launch = order->launch;
    request.device = *supervisor->plan->devices[order->backend];
    child_send(*child, &request);
    return true;
}

static void take_outcome(struct supervisor *supervisor, const struct child *child,
                         const struct seat *seat) {
    struct outcome outcome = outcome_of_reply(&supervisor->arena, child);
    /* A compiler's crash is the case's compile error, not a kernel's crash. */
    outcome.status = outcome.status == STATUS_CRASHED ? STATUS_COMPILE_ERROR : outcome.status;
    *outcome_find(supervisor, seat->order->key) = outcome;
    supervisor->has_filled_cache |= !child->reply.was_cached && !seat->order->compiled_key;
    supervisor->progress.done++;
    if (child->reply.compiler && !seat->program.is_embedded && supervisor->provenance)
        provenance_add_compiler(supervisor->provenance, backends[seat->order->backend].name,
                                child->reply.compiler, seat->program.flags);
}

static size_t pool_size(const struct supervisor *supervisor, order_list orders) {
    size_t eighths = 0;
    EACH(order, orders)
        eighths +=
            supervisor->plan->devices[order->backend]->compiles_in_context ? 1 : PROGRAMS_A_CONTEXT;
    size_t size = round_up(eighths, PROGRAMS_A_CONTEXT) / PROGRAMS_A_CONTEXT;
    return size < supervisor->jobs ? size : supervisor->jobs;
}

static bool run_pool(struct supervisor *supervisor, order_list orders, size_t size,
                     struct error *error) {
    struct child **children = memory_new(size, sizeof *children);
    struct seat *seats = memory_new(size, sizeof *seats);
    size_t sent = 0, busy = 0;
    bool ok = true;
    for (; ok && sent < size && sent < orders.count; sent++, busy++)
        ok = assign(supervisor, &children[sent], &seats[sent], &orders.items[sent], error);
    for (struct child *done; ok && busy && (done = supervisor_wait(supervisor, children, size));) {
        size_t place = 0;
        while (children[place] != done)
            place++;
        take_outcome(supervisor, done, &seats[place]);
        if (sent < orders.count) {
            ok = assign(supervisor, &children[place], &seats[place], &orders.items[sent++], error);
        } else {
            supervisor_dismiss(supervisor, &children[place]);
            busy--;
        }
    }
    for (size_t place = 0; place < size; place++) {
        supervisor_dismiss(supervisor, &children[place]);
        arena_release(&seats[place].arena);
    }
    free(children);
    free(seats);
    return ok;
}

/* A prebuild that fails is no obstacle: the launch builds instead, and says what is wrong. */
static bool prebuild(struct supervisor *supervisor, order_list orders, struct error *error) {
    size_t kept = 0;
    EACH(order, orders)
        if (outcome_find(supervisor, order->compiled_key)->status == STATUS_OK)
            orders.items[kept++] = *order;
    orders.count = kept;
    bool measures = supervisor->journal != NULL;
    if (!measures || orders.count < LEAST_PREBUILDS || supervisor->jobs < 2 || signal_caught())
        return true;
    progress_begin(&supervisor->progress, orders.count, "Building for each block size");
    return run_pool(supervisor, orders, pool_size(supervisor, orders), error);
}

bool stage_compile(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    struct queues queues = {0};
    bool ok = true;
    EACH(row, batch->rows)
        ok = ok && enlist_case(supervisor, &queues, *row, error);
    size_t programs = queues.together.count + queues.alone.count;
    if (ok && programs)
        progress_begin(&supervisor->progress, programs, "Compiling");
    ok = ok &&
         run_pool(supervisor, queues.together, pool_size(supervisor, queues.together), error) &&
         run_pool(supervisor, queues.alone, 1, error) &&
         prebuild(supervisor, queues.prebuilds, error);
    free(queues.prebuilds.items);
    free(queues.together.items);
    free(queues.alone.items);
    hash_index_release(&queues.seen);
    return ok;
}

double pool_spent_ms(struct supervisor *supervisor, const struct job *job) {
    struct hash_index counted = {0};
    double spent_ms = 0;
    EACH(program, job->programs)
        spent_ms += outcome_find(supervisor, program->key)->compile_ms;
    EACH(operation, job->operations) {
        uint64_t key = prebuild_key(supervisor, job, operation);
        size_t count = counted.count;
        if (key && hash_index_add(&counted, key, count) == count)
            spent_ms += outcome_find(supervisor, key)->compile_ms;
    }
    hash_index_release(&counted);
    return spent_ms;
}
