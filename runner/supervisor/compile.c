/* The compile pool. Its members are processes, since NVRTC gains little from threads, and a
 * compiler that crashes or hangs then costs one program. */
#include <stdlib.h>

#include "backend/backend.h"
#include "supervisor/stages.h"
#include "worker/ceiling.h"

/* A compiler that opens the device starts so slowly that it needs several programs to pay off. */
enum { PROGRAMS_A_CONTEXT = 8 };

enum own_program { OWN_ASSIST, OWN_CEILING };

/* Programs are made again when their turn comes, so that a long queue takes little memory. */
struct order {
    size_t row;
    enum scope scope; /* SCOPE_COUNT for ksweep's own kernels on the row's device */
    size_t position;  /* among the job's programs, or an enum own_program */
    uint64_t key;
    enum backend_id backend;
};

typedef LIST(struct order) order_list;

struct queues {
    order_list together, alone;
    struct hash_index seen;
};

static void enlist(struct supervisor *supervisor, struct queues *queues, struct order order,
                   bool uses_caches) {
    size_t count = queues->seen.count;
    struct outcome *outcome = outcome_find(supervisor, order.key);
    bool is_due =
        outcome->status == STATUS_PENDING || (!uses_caches && outcome->status == STATUS_OK);
    if (is_due && hash_index_add(&queues->seen, order.key, count) == count)
        LIST_ADD(NULL, *(uses_caches ? &queues->together : &queues->alone), order);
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
    enlist(supervisor, queues, order, true);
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
            enlist_own(supervisor, queues, (struct order){row, SCOPE_COUNT, OWN_ASSIST, 0, backend},
                       &arena);
        if (results && ceilings_are_due(results, &results->rows.items[row]))
            enlist_own(supervisor, queues,
                       (struct order){row, SCOPE_COUNT, OWN_CEILING, 0, backend}, &arena);
        for (enum scope scope = SCOPE_COUNT; scope--;)
            for (size_t i = 0; jobs.of[scope] && i < jobs.of[scope]->programs.count; i++) {
                const struct job_program *entry = &jobs.of[scope]->programs.items[i];
                enlist(supervisor, queues,
                       (struct order){row, scope, i, entry->key, entry->program->backend},
                       entry->program->uses_caches);
            }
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
    struct request request = supervisor_request(supervisor, REQUEST_COMPILE);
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
    supervisor->has_filled_cache |= !child->reply.was_cached;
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

bool stage_compile(struct supervisor *supervisor, const struct batch *batch, struct error *error) {
    struct queues queues = {0};
    bool ok = true;
    EACH(row, batch->rows)
        ok = ok && enlist_case(supervisor, &queues, *row, error);
    if (ok && queues.seen.count)
        progress_begin(&supervisor->progress, queues.seen.count, "Compiling");
    ok = ok &&
         run_pool(supervisor, queues.together, pool_size(supervisor, queues.together), error) &&
         run_pool(supervisor, queues.alone, 1, error);
    free(queues.together.items);
    free(queues.alone.items);
    hash_index_release(&queues.seen);
    return ok;
}
