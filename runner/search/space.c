#include "search/space.h"

#include "plan/describe.h"

/* Efforts, in combinations. */
enum {
    COUNTING_ALL = 1 << 22,
    COUNTING_ONE = 1 << 12, /* at least */
    PROBING = 1 << 18,
    SCATTERING = 1 << 12,
    SCATTERINGS = 64,
};

struct survey_of_spaces {
    struct spaces *spaces;
    size_t most;
};

static bool add_space(void *context, struct walk *walk, struct error *error) {
    (void)error;
    struct survey_of_spaces *survey = context;
    struct spaces *spaces = survey->spaces;
    uint64_t *pins = arena_new(&spaces->arena, walk->levels.count, sizeof *pins);
    for (size_t i = 0; i < walk->levels.count; i++)
        pins[i] = walk->levels.items[i].is_skipped ? UNPINNED : walk->levels.items[i].position;
    LIST_ADD(&spaces->arena, spaces->all, (struct space){walk, .pins = pins});
    walk->is_over |= spaces->all.count > survey->most;
    return true;
}

/* Times tell nothing across these slots. */
static const bool *dividing_slots(const struct family *family) {
    const struct symbols *symbols = &family->symbols;
    bool *set = symbols_new_set(symbols);
    for (size_t slot = 0; slot < symbols->all.count; slot++)
        if (family->problem[slot] || slot == family->cache || slot == family->timer)
            symbols_mark(symbols, slot, set);
    return set;
}

static bool divide(struct spaces *spaces, size_t most, bool *is_whole, struct error *error) {
    struct survey_of_spaces survey = {spaces, spaces->mixes_problems ? SIZE_MAX : most};
    struct tour tour = {WALK_IN_ORDER, COUNTING_ALL, add_space, &survey, .keeps_twins = true};
    spaces->all.count = 0;
    *is_whole = true;
    EACH(walk, spaces->walks) {
        const struct family *family = &(*walk)->branch->family;
        walk_skip(*walk, spaces->mixes_problems ? symbols_new_set(&family->symbols)
                                                : dividing_slots(family));
        if (!walk_run(*walk, tour, error))
            return false;
        walk_skip(*walk, NULL);
        *is_whole &= !(*walk)->is_over;
    }
    return true;
}

static void pin(const struct space *space, const uint64_t *positions) {
    for (size_t i = 0; i < space->walk->levels.count; i++)
        space->walk->levels.items[i].pin = positions[i];
}

bool spaces_count(struct spaces *spaces, uint64_t effort, struct error *error) {
    EACH(space, spaces->all) {
        pin(space, space->pins);
        if (!space->extent.is_exact &&
            !extent_find(space->walk, COUNTING_ONE + effort / spaces->all.count, &space->extent,
                         error))
            return false;
    }
    return true;
}

static bool drop_empty(struct spaces *spaces, struct error *error) {
    size_t kept = 0;
    EACH(space, spaces->all) {
        bool found = false;
        if (!space->extent.cases && !space->extent.is_exact &&
            !space_draw(space, 0, NULL, &found, error))
            return false;
        if (found || space->extent.cases)
            spaces->all.items[kept++] = *space;
    }
    spaces->all.count = kept;
    return true;
}

bool spaces_init(struct spaces *spaces, struct plan *plan, size_t most, struct error *error) {
    *spaces = (struct spaces){0};
    EACH(branch, plan->branches)
        for (size_t lineup = 0; lineup < plan->lineups.count; lineup++) {
            if (!plan_lineup_runs(plan, lineup, *branch))
                continue;
            struct walk *walk = arena_new(&spaces->arena, 1, sizeof *walk);
            LIST_ADD(&spaces->arena, spaces->walks, walk);
            if (!walk_init(walk, plan, *branch, lineup, error))
                return false;
        }
    bool is_whole;
    if (!divide(spaces, most > spaces->walks.count ? most : spaces->walks.count, &is_whole, error))
        return false;
    spaces->mixes_problems = !is_whole;
    return (is_whole || divide(spaces, most, &is_whole, error)) &&
           spaces_count(spaces, COUNTING_ALL, error) && drop_empty(spaces, error);
}

void spaces_release(struct spaces *spaces) {
    EACH(walk, spaces->walks)
        walk_release(*walk);
    arena_release(&spaces->arena);
    *spaces = (struct spaces){0};
}

bool space_has_device(const struct space *space) {
    const struct walk *walk = space->walk;
    return walk->plan->lineups.items[walk->lineup].devices[family_backend(&walk->branch->family)];
}

bool space_has_more(const struct space *space, size_t tried) {
    return !space->extent.is_exact || (double)tried < space->extent.cases;
}

bool space_tour(const struct space *space, struct tour tour, struct error *error) {
    pin(space, space->pins);
    return walk_run(space->walk, tour, error);
}

struct quest {
    const struct hash_index *tried;
    bool *found;
};

static bool stop_if_new(void *context, struct walk *walk, struct error *error) {
    struct quest *quest = context;
    uint64_t id;
    size_t unused;
    if (!summary_id(walk->plan, walk->branch, &id, error))
        return false;
    *quest->found = !quest->tried || !hash_index_find(quest->tried, id, &unused);
    walk->is_over |= *quest->found;
    return true;
}

bool space_go(const struct space *space, const uint64_t *positions, const struct hash_index *tried,
              bool *found, struct error *error) {
    struct quest quest = {tried, found};
    *found = false;
    pin(space, positions);
    return walk_run(space->walk, (struct tour){WALK_IN_ORDER, 1, stop_if_new, .context = &quest},
                    error);
}

/* Probes are fair, but start over whenever a condition fails. Going on from there finds cases that
 * are far rarer, and going through all in order finds those that lie at the start of a range. */
bool space_draw(const struct space *space, uint64_t seed, const struct hash_index *tried,
                bool *found, struct error *error) {
    struct quest quest = {tried, found};
    struct tour tour = {WALK_PROBING, PROBING, stop_if_new, &quest, .seed = seed};
    *found = false;
    bool ok = space_tour(space, tour, error);
    for (uint64_t i = 0; ok && !*found && space->walk->is_over && i <= SCATTERINGS; i++) {
        tour.order = i < SCATTERINGS ? WALK_SCATTERED : WALK_IN_ORDER;
        tour.effort = i < SCATTERINGS ? SCATTERING : 2 * (COUNTING_ALL + COUNTING_ONE);
        tour.seed = hash_number(seed, i);
        ok = space_tour(space, tour, error);
    }
    return ok;
}
