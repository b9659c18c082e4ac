#include "plan/cases/iterator.h"

#include <math.h>

#include "plan/describe.h"

enum { MOST_COMBED = 256, MOST_COMPARED = 1 << 16 };

struct walker {
    struct walk *walk;
    struct family *family;
    struct tour tour;
    uint64_t draws;
    double weight;
    bool drops_twins;
    struct hash_index seen;
};

/* The family's axes and all that needs them. */
static const bool *find_varying(const struct family *family, struct arena *arena) {
    bool *varying = arena_new(arena, family->symbols.all.count, sizeof *varying);
    EACH(member, family->members)
        varying[*member] = true;
    symbols_spread(&family->symbols, varying);
    return varying;
}

static bool is_fixed(const struct family *family, const struct axis *axis, const bool *varying) {
    EACH(used, family->symbols.all.items[axis->members.items[0]].uses)
        if (varying[*used])
            return false;
    return true;
}

bool level_is_in(const struct level *level, const bool *set) {
    EACH(member, level->axis->members)
        if (set[*member])
            return true;
    return false;
}

/* Of the values in the level's row that reach the work. */
static uint64_t hash_row(uint64_t hash, const struct level *level, const bool *reached) {
    for (size_t i = 0; i < level->axis->members.count; i++)
        if (reached[level->axis->members.items[i]])
            hash = value_hash(hash, level->row[i]);
    return hash;
}

static bool may_have_twins(const struct level *level, const bool *reached) {
    bool is_all_reached = true;
    EACH(member, level->axis->members)
        is_all_reached &= reached[*member];
    if (is_all_reached || !level->is_fixed || level->rows.count > MOST_COMPARED)
        return !is_all_reached;
    struct hash_index seen = {0};
    for (uint64_t position = 0; position < level->rows.count; position++)
        if (axis_row(&level->rows, position, level->row))
            hash_index_add(&seen, hash_row(0, level, reached), 0);
    bool has_twins = seen.count < level->rows.count;
    hash_index_release(&seen);
    return has_twins;
}

static void classify_levels(struct walk *walk) {
    const bool *reached = walk->branch->family.reached;
    bool is_witness = true;
    double combinations = 1;
    for (size_t depth = walk->levels.count; depth--;) {
        struct level *level = &walk->levels.items[depth];
        combinations *= level->is_fixed ? (double)level->rows.count : INFINITY;
        level->is_witness = is_witness &= !level_is_in(level, reached);
        level->is_combed = is_witness && combinations <= MOST_COMBED;
        level->has_twins = !is_witness && may_have_twins(level, reached);
    }
}

bool walk_init(struct walk *walk, struct plan *plan, struct branch *branch, size_t lineup,
               struct error *error) {
    struct family *family = &branch->family;
    *walk = (struct walk){.plan = plan, branch, lineup};
    walk->ignores_condition = arena_new(&walk->arena, family->conditions.count, sizeof(bool));
    walk->lacks_setting = arena_new(&walk->arena, plan->settings.count, sizeof(bool));
    plan_use_lineup(plan, branch, lineup);
    const bool *varying = find_varying(family, &walk->arena);
    for (size_t depth = 0; branch_has_points(branch) && depth < family->axes.count; depth++) {
        const struct axis *axis = &family->symbols.axes.items[family->axes.items[depth]];
        struct value *row = arena_new(&walk->arena, axis->members.count, sizeof *row);
        LIST_ADD(
            &walk->arena, walk->levels,
            (struct level){axis, .row = row, is_fixed(family, axis, varying), .pin = UNPINNED});
        struct level *level = &walk->levels.items[depth];
        if (level->is_fixed && !axis_open(&family->point, axis, AXIS_FIXED, &level->rows, error))
            return false;
    }
    classify_levels(walk);
    return true;
}

void walk_release(struct walk *walk) {
    EACH(level, walk->levels)
        axis_rows_release(&level->rows);
    arena_release(&walk->arena);
    *walk = (struct walk){0};
}

void walk_skip(struct walk *walk, const bool *kept) {
    const struct family *family = &walk->branch->family;
    bool *unset = arena_new(&walk->arena, family->symbols.all.count, sizeof *unset);
    EACH(level, walk->levels) {
        level->is_skipped = kept && !level_is_in(level, kept);
        EACH(member, level->axis->members)
            unset[*member] = level->is_skipped;
    }
    symbols_spread(&family->symbols, unset);
    for (size_t i = 0; i < family->conditions.count; i++)
        walk->ignores_condition[i] =
            symbols_expr_names(&family->symbols, family->conditions.items[i].expr, unset);
    for (size_t i = 0; walk->plan->only && i < walk->plan->settings.count; i++)
        walk->lacks_setting[i] = walk->branch->slots[i] >= 0 && unset[walk->branch->slots[i]];
}

struct reading {
    const struct walk *walk;
    bool is_undecided;
};

static bool read_setting(void *context, const struct expr *name, struct value *value,
                         struct error *error) {
    struct reading *reading = context;
    const struct walk *walk = reading->walk;
    struct family *family = &walk->branch->family;
    /* Such as block on the CPU, whose cell is empty, but which reads as 1. */
    const struct symbol *symbol = walk->branch->slots[name->slot] < 0
                                      ? symbols_find(&family->symbols, SCOPE_CASE, name->name)
                                      : NULL;
    if (symbol && symbol->kind == SYMBOL_ABSENT)
        return point_read(&family->point, (size_t)(symbol - family->symbols.all.items), value,
                          error);
    reading->is_undecided = walk->lacks_setting[name->slot];
    return !reading->is_undecided &&
           setting_read(walk->plan, walk->branch, name->slot, value, error);
}

static bool test_only(const struct walk *walk, bool *holds, struct error *error) {
    struct reading reading = {walk, false};
    bool ok =
        !walk->plan->only ||
        expr_test(walk->plan->only, &(struct expr_values){read_setting, &reading}, holds, error);
    *holds |= reading.is_undecided;
    return ok || reading.is_undecided;
}

static bool test_conditions(struct walker *walker, size_t depth, bool *holds, struct error *error) {
    struct family *family = walker->family;
    for (size_t i = 0; *holds && i < family->conditions.count; i++)
        if (family->conditions.items[i].depth == depth && !walker->walk->ignores_condition[i] &&
            branch_has_points(walker->walk->branch) &&
            !point_test(&family->point, family->conditions.items[i].expr, holds, error))
            return false;
    return true;
}

static bool is_new(struct walker *walker) {
    uint64_t hash = 0;
    size_t count = walker->seen.count;
    EACH(level, walker->walk->levels)
        hash = level->is_skipped ? hash : hash_row(hash, level, walker->family->reached);
    return hash_index_add(&walker->seen, hash, count) == count;
}

static void tally_add(struct tally *tally, double weight) {
    *tally =
        (struct tally){tally->count + 1, tally->weights + weight, tally->squares + weight * weight};
}

static bool end_here(struct walker *walker) {
    tally_add(&walker->walk->ends, walker->weight);
    walker->walk->is_over |= walker->walk->ends.count >= walker->tour.effort;
    return true;
}

static bool arrive(struct walker *walker, struct error *error) {
    const struct tour *tour = &walker->tour;
    bool is_case = true;
    if (!test_only(walker->walk, &is_case, error))
        return false;
    is_case = is_case && (!walker->drops_twins || is_new(walker));
    if (is_case)
        tally_add(&walker->walk->cases, walker->weight);
    return end_here(walker) &&
           (!is_case || !tour->visit || tour->visit(tour->context, walker->walk, error));
}

static bool descend(struct walker *walker, size_t depth, struct error *error);

static bool step_to(struct walker *walker, size_t depth, uint64_t position, struct error *error) {
    struct level *level = &walker->walk->levels.items[depth];
    level->position = position;
    if (!axis_row(&level->rows, position, level->row))
        return end_here(walker);
    for (size_t i = 0; i < level->rows.width; i++)
        point_set(&walker->family->point, level->axis->members.items[i], level->row[i]);
    return descend(walker, depth + 1, error);
}

static bool descend(struct walker *walker, size_t depth, struct error *error) {
    struct walk *walk = walker->walk;
    bool holds = true;
    if (!test_conditions(walker, depth, &holds, error))
        return false;
    if (!holds || depth == walk->levels.count)
        return holds ? arrive(walker, error) : end_here(walker);
    struct level *level = &walk->levels.items[depth];
    if (level->is_skipped)
        return descend(walker, depth + 1, error);
    if (!level->is_fixed &&
        !axis_open(&walker->family->point, level->axis, AXIS_DEPENDENT, &level->rows, error))
        return false;
    uint64_t count = level->rows.count, position = 0;
    if (!count)
        return end_here(walker);
    if (level->pin != UNPINNED)
        return step_to(walker, depth, level->pin < count ? level->pin : count - 1, error);
    if (walker->tour.order != WALK_IN_ORDER)
        position = hash_number(walker->tour.seed, walker->draws++) % count;
    if (walker->tour.order == WALK_PROBING && !level->is_combed) {
        walker->weight *= (double)count;
        return step_to(walker, depth, position, error);
    }
    uint64_t found = walk->cases.count;
    for (uint64_t i = 0; i < count && !walk->is_over; i++, position++) {
        if (!step_to(walker, depth, position < count ? position : position - count, error))
            return false;
        if (level->is_witness && walk->cases.count > found)
            break;
    }
    return true;
}

bool walk_run(struct walk *walk, struct tour tour, struct error *error) {
    struct walker walker = {walk, &walk->branch->family, .tour = tour};
    EACH(level, walk->levels)
        walker.drops_twins |= level->has_twins && !level->is_skipped;
    walker.drops_twins &= tour.order == WALK_IN_ORDER && !tour.keeps_twins;
    plan_use_lineup(walk->plan, walk->branch, walk->lineup);
    walk->probes = 0;
    walk->ends = walk->cases = (struct tally){0};
    walk->is_over = false;
    bool ok;
    do {
        walker.weight = 1;
        walk->probes++;
        ok = descend(&walker, 0, error);
    } while (ok && tour.order == WALK_PROBING && !walk->is_over);
    hash_index_release(&walker.seen);
    return ok;
}
