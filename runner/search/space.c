#include "search/space.h"

#include "plan/describe.h"

/* How many combinations each kind of iteration may visit. */
enum {
    COUNTING_ALL = 1 << 22,
    COUNTING_ONE = 1 << 12, /* at least */
    PROBING = 1 << 18,
    SCATTERING = 1 << 12,
    SCATTERINGS = 64,
};

static bool add_space(void *context, struct case_iterator *iterator, struct error *error) {
    (void)error;
    struct spaces *spaces = context;
    uint64_t *pins = arena_new(&spaces->arena, iterator->cursors.count, sizeof *pins);
    for (size_t i = 0; i < iterator->cursors.count; i++)
        pins[i] =
            iterator->cursors.items[i].is_skipped ? UNPINNED : iterator->cursors.items[i].position;
    LIST_ADD(&spaces->arena, spaces->all, (struct space){iterator, .pins = pins});
    iterator->is_over |= !spaces->mixes_problems && spaces->all.count > spaces->most;
    return true;
}

/* Cases that differ in these slots cannot be compared by time. */
static const bool *dividing_slots(const struct target *target) {
    const struct symbols *symbols = &target->symbols;
    bool *set = symbols_new_set(symbols);
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        if (target->problem[slot] || slot == target->cache || slot == target->timer)
            symbols_mark(symbols, slot, set);
    return set;
}

static bool divide(struct spaces *spaces, bool *is_whole, struct error *error) {
    struct iterate_options options = {ITERATE_IN_ORDER, COUNTING_ALL, add_space, spaces,
                                      .keeps_duplicates = true};
    spaces->all.count = 0;
    *is_whole = true;
    EACH(iterator, spaces->iterators) {
        const struct target *target = (*iterator)->current.target;
        case_iterator_skip(*iterator, spaces->mixes_problems ? symbols_new_set(&target->symbols)
                                                             : dividing_slots(target));
        if (!case_iterator_run(*iterator, options, error))
            return false;
        case_iterator_skip(*iterator, NULL);
        *is_whole &= !(*iterator)->is_over;
    }
    return true;
}

static void pin(const struct space *space, const uint64_t *positions) {
    for (size_t i = 0; i < space->iterator->cursors.count; i++)
        space->iterator->cursors.items[i].pin = positions[i];
}

bool spaces_count(struct spaces *spaces, uint64_t effort, struct error *error) {
    EACH(space, spaces->all) {
        pin(space, space->pins);
        if (!space->size.is_exact &&
            !case_count_find(space->iterator, COUNTING_ONE + effort / spaces->all.count,
                             &space->size, error))
            return false;
    }
    return true;
}

static bool drop_empty(struct spaces *spaces, struct error *error) {
    size_t kept = 0;
    EACH(space, spaces->all) {
        bool found = false;
        if (!space->size.cases && !space->size.is_exact &&
            !space_draw(space, 0, NULL, &found, error))
            return false;
        if (found || space->size.cases)
            spaces->all.items[kept++] = *space;
    }
    spaces->all.count = kept;
    return true;
}

bool spaces_init(struct spaces *spaces, const struct plan *plan, size_t most, struct error *error) {
    *spaces = (struct spaces){0};
    EACH(target, plan->targets)
        for (size_t device_set = 0; device_set < plan->device_sets.count; device_set++) {
            if (!plan_device_set_runs(plan, device_set, *target))
                continue;
            struct case_iterator *iterator = arena_new(&spaces->arena, 1, sizeof *iterator);
            LIST_ADD(&spaces->arena, spaces->iterators, iterator);
            if (!case_iterator_init(iterator, *target, plan_device_set(plan, device_set),
                                    plan->only, error))
                return false;
        }
    bool is_whole;
    spaces->most = most > spaces->iterators.count ? most : spaces->iterators.count;
    if (!divide(spaces, &is_whole, error))
        return false;
    spaces->mixes_problems = !is_whole;
    return (is_whole || divide(spaces, &is_whole, error)) &&
           spaces_count(spaces, COUNTING_ALL, error) && drop_empty(spaces, error);
}

void spaces_release(struct spaces *spaces) {
    EACH(iterator, spaces->iterators)
        case_iterator_release(*iterator);
    arena_release(&spaces->arena);
    *spaces = (struct spaces){0};
}

bool space_has_more(const struct space *space, size_t tried) {
    return !space->size.is_exact || (double)tried < space->size.cases;
}

bool space_iterate(const struct space *space, struct iterate_options options, struct error *error) {
    pin(space, space->pins);
    return case_iterator_run(space->iterator, options, error);
}

struct draw_state {
    const struct hash_index *tried;
    bool *found;
};

static bool stop_if_new(void *context, struct case_iterator *iterator, struct error *error) {
    struct draw_state *state = context;
    uint64_t id;
    if (!bound_case_id(&iterator->current, &id, error))
        return false;
    *state->found = !state->tried || !hash_index_has(state->tried, id);
    iterator->is_over |= *state->found;
    return true;
}

bool space_go(const struct space *space, const uint64_t *positions, const struct hash_index *tried,
              bool *found, struct error *error) {
    struct draw_state state = {tried, found};
    *found = false;
    pin(space, positions);
    return case_iterator_run(
        space->iterator,
        (struct iterate_options){ITERATE_IN_ORDER, 1, stop_if_new, .context = &state}, error);
}

/* Tries three orders in turn. Probing treats all cases alike, but starts again whenever a condition
 * fails. Scattering finds far rarer cases. Going in order finds those at the start of a range. */
bool space_draw(const struct space *space, uint64_t seed, const struct hash_index *tried,
                bool *found, struct error *error) {
    struct draw_state state = {tried, found};
    struct iterate_options options = {ITERATE_PROBING, PROBING, stop_if_new, &state, .seed = seed};
    *found = false;
    bool ok = space_iterate(space, options, error);
    for (uint64_t i = 0; ok && !*found && space->iterator->is_over && i <= SCATTERINGS; i++) {
        options.order = i < SCATTERINGS ? ITERATE_SCATTERED : ITERATE_IN_ORDER;
        options.effort = i < SCATTERINGS ? SCATTERING : 2 * (COUNTING_ALL + COUNTING_ONE);
        options.seed = hash_number(seed, i);
        ok = space_iterate(space, options, error);
    }
    return ok;
}

void space_positions(const struct space *space, uint64_t *positions) {
    EACH(cursor, space->iterator->cursors)
        *positions++ = cursor->position;
}

const uint64_t *space_copy_positions(const struct space *space, struct arena *arena) {
    uint64_t *positions = arena_new(arena, space->iterator->cursors.count, sizeof *positions);
    space_positions(space, positions);
    return positions;
}
