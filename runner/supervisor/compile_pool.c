#include "supervisor/compile_pool.h"

#include <stdlib.h>

#include "backend/api/backend.h"
#include "supervisor/stages.h"
#include "worker/measure/ceilings.h"

/* A compiler that opens the device starts so slowly that it needs several programs to pay off. */
enum { PROGRAMS_A_CONTEXT = 8 };

struct program order_own_program(const struct supervisor *supervisor, const struct order *order,
                                 struct arena *arena) {
    return (order->position == OWN_ASSIST ? builtin_kernels_program : ceiling_program)(
        arena, supervisor->plan->devices[order->backend]);
}

static bool program_of(struct supervisor *supervisor, const struct order *order,
                       struct arena *arena, struct program *program, struct error *error) {
    struct case_jobs jobs;
    if (order->scope == SCOPE_COUNT)
        *program = order_own_program(supervisor, order, arena);
    else if (plan_draw(supervisor->plan, order->row, order->draw, arena, &jobs, error))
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
    if (child->reply.compiler && !seat->program.is_embedded &&
        seat->order->draw.kind == INPUT_FIRST && supervisor->provenance)
        provenance_add_compiler(supervisor->provenance, backends[seat->order->backend].name,
                                child->reply.compiler, seat->program.flags);
}

static size_t pool_size(const struct supervisor *supervisor, order_list orders, size_t most) {
    size_t eighths = 0;
    EACH(order, orders)
        eighths +=
            supervisor->plan->devices[order->backend]->compiles_in_context ? 1 : PROGRAMS_A_CONTEXT;
    size_t size = round_up(eighths, PROGRAMS_A_CONTEXT) / PROGRAMS_A_CONTEXT;
    return size < most ? size : most;
}

bool pool_run(struct supervisor *supervisor, order_list orders, size_t most, struct error *error) {
    size_t size = pool_size(supervisor, orders, most);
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
