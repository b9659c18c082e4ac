#include "plan/cases/iterator.h"

#include <math.h>

#include "plan/describe.h"

enum { MAX_COMBED = 256, MAX_COMPARED = 1 << 16 };

struct walker {
    struct case_iterator *iterator;
    struct target *target;
    struct tour tour;
    uint64_t draws;
    double weight;
    bool drops_twins;
    struct hash_index seen;
};

/* The family's axes and all that needs them. */
static const bool *find_varying(const struct target *target, struct arena *arena) {
    bool *varying = arena_new(arena, target->symbols.all.count, sizeof *varying);
    EACH(member, target->members)
        varying[*member] = true;
    symbols_spread(&target->symbols, varying);
    return varying;
}

static bool is_fixed(const struct target *target, const struct axis *axis, const bool *varying) {
    EACH(used, target->symbols.all.items[axis->members.items[0]].uses)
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
    if (is_all_reached || !level->is_fixed || level->rows.count > MAX_COMPARED)
        return !is_all_reached;
    struct hash_index seen = {0};
    for (uint64_t position = 0; position < level->rows.count; position++)
        if (axis_row(&level->rows, position, level->row))
            hash_index_add(&seen, hash_row(0, level, reached), 0);
    bool has_twins = seen.count < level->rows.count;
    hash_index_release(&seen);
    return has_twins;
}

static void classify_levels(struct case_iterator *iterator) {
    const bool *reached = iterator->branch->target.reached;
    bool is_witness = true;
    double combinations = 1;
    for (size_t depth = iterator->levels.count; depth--;) {
        struct level *level = &iterator->levels.items[depth];
        combinations *= level->is_fixed ? (double)level->rows.count : INFINITY;
        level->is_witness = is_witness &= !level_is_in(level, reached);
        level->is_combed = is_witness && combinations <= MAX_COMBED;
        level->has_twins = !is_witness && may_have_twins(level, reached);
    }
}

bool case_iterator_init(struct case_iterator *iterator, struct plan *plan, struct branch *branch,
                        size_t device_set, struct error *error) {
    struct target *target = &branch->target;
    *iterator = (struct case_iterator){.plan = plan, branch, device_set};
    iterator->ignores_condition =
        arena_new(&iterator->arena, target->conditions.count, sizeof(bool));
    iterator->lacks_setting = arena_new(&iterator->arena, plan->settings.count, sizeof(bool));
    plan_use_device_set(plan, branch, device_set);
    const bool *varying = find_varying(target, &iterator->arena);
    for (size_t depth = 0; branch_has_points(branch) && depth < target->axes.count; depth++) {
        const struct axis *axis = &target->symbols.axes.items[target->axes.items[depth]];
        struct value *row = arena_new(&iterator->arena, axis->members.count, sizeof *row);
        LIST_ADD(
            &iterator->arena, iterator->levels,
            (struct level){axis, .row = row, is_fixed(target, axis, varying), .pin = UNPINNED});
        struct level *level = &iterator->levels.items[depth];
        if (level->is_fixed && !axis_open(&target->point, axis, AXIS_FIXED, &level->rows, error))
            return false;
    }
    classify_levels(iterator);
    return true;
}

void case_iterator_release(struct case_iterator *iterator) {
    EACH(level, iterator->levels)
        axis_rows_release(&level->rows);
    arena_release(&iterator->arena);
    *iterator = (struct case_iterator){0};
}

void case_iterator_skip(struct case_iterator *iterator, const bool *kept) {
    const struct target *target = &iterator->branch->target;
    bool *unset = arena_new(&iterator->arena, target->symbols.all.count, sizeof *unset);
    EACH(level, iterator->levels) {
        level->is_skipped = kept && !level_is_in(level, kept);
        EACH(member, level->axis->members)
            unset[*member] = level->is_skipped;
    }
    symbols_spread(&target->symbols, unset);
    for (size_t i = 0; i < target->conditions.count; i++)
        iterator->ignores_condition[i] =
            symbols_expr_names(&target->symbols, target->conditions.items[i].expr, unset);
    for (size_t i = 0; iterator->plan->only && i < iterator->plan->settings.count; i++)
        iterator->lacks_setting[i] =
            iterator->branch->slots[i] >= 0 && unset[iterator->branch->slots[i]];
}

struct reading {
    const struct case_iterator *iterator;
    bool is_undecided;
};

static bool read_setting(void *context, const struct expr *name, struct value *value,
                         struct error *error) {
    struct reading *reading = context;
    const struct case_iterator *iterator = reading->iterator;
    struct target *target = &iterator->branch->target;
    /* Such as block on the CPU, whose cell is empty, but which reads as 1. */
    const struct symbol *symbol = iterator->branch->slots[name->slot] < 0
                                      ? symbols_find(&target->symbols, SCOPE_CASE, name->name)
                                      : NULL;
    if (symbol && symbol->kind == SYMBOL_ABSENT)
        return point_read(&target->point, (size_t)(symbol - target->symbols.all.items), value,
                          error);
    reading->is_undecided = iterator->lacks_setting[name->slot];
    return !reading->is_undecided &&
           setting_read(iterator->plan, iterator->branch, name->slot, value, error);
}

static bool test_only(const struct case_iterator *iterator, bool *holds, struct error *error) {
    struct reading reading = {iterator, false};
    bool ok = !iterator->plan->only ||
              expr_test(iterator->plan->only, &(struct expr_values){read_setting, &reading}, holds,
                        error);
    *holds |= reading.is_undecided;
    return ok || reading.is_undecided;
}

static bool test_conditions(struct walker *walker, size_t depth, bool *holds, struct error *error) {
    struct target *target = walker->target;
    for (size_t i = 0; *holds && i < target->conditions.count; i++)
        if (target->conditions.items[i].depth == depth && !walker->iterator->ignores_condition[i] &&
            branch_has_points(walker->iterator->branch) &&
            !point_test(&target->point, target->conditions.items[i].expr, holds, error))
            return false;
    return true;
}

static bool is_new(struct walker *walker) {
    uint64_t hash = 0;
    size_t count = walker->seen.count;
    EACH(level, walker->iterator->levels)
        hash = level->is_skipped ? hash : hash_row(hash, level, walker->target->reached);
    return hash_index_add(&walker->seen, hash, count) == count;
}

static void tally_add(struct tally *tally, double weight) {
    *tally =
        (struct tally){tally->count + 1, tally->weights + weight, tally->squares + weight * weight};
}

static bool end_here(struct walker *walker) {
    tally_add(&walker->iterator->ends, walker->weight);
    walker->iterator->is_over |= walker->iterator->ends.count >= walker->tour.effort;
    return true;
}

static bool arrive(struct walker *walker, struct error *error) {
    const struct tour *tour = &walker->tour;
    bool is_case = true;
    if (!test_only(walker->iterator, &is_case, error))
        return false;
    is_case = is_case && (!walker->drops_twins || is_new(walker));
    if (is_case)
        tally_add(&walker->iterator->cases, walker->weight);
    return end_here(walker) &&
           (!is_case || !tour->visit || tour->visit(tour->context, walker->iterator, error));
}

static bool descend(struct walker *walker, size_t depth, struct error *error);

static bool step_to(struct walker *walker, size_t depth, uint64_t position, struct error *error) {
    struct level *level = &walker->iterator->levels.items[depth];
    level->position = position;
    if (!axis_row(&level->rows, position, level->row))
        return end_here(walker);
    for (size_t i = 0; i < level->rows.width; i++)
        point_set(&walker->target->point, level->axis->members.items[i], level->row[i]);
    return descend(walker, depth + 1, error);
}

static bool descend(struct walker *walker, size_t depth, struct error *error) {
    struct case_iterator *iterator = walker->iterator;
    bool holds = true;
    if (!test_conditions(walker, depth, &holds, error))
        return false;
    if (!holds || depth == iterator->levels.count)
        return holds ? arrive(walker, error) : end_here(walker);
    struct level *level = &iterator->levels.items[depth];
    if (level->is_skipped)
        return descend(walker, depth + 1, error);
    if (!level->is_fixed &&
        !axis_open(&walker->target->point, level->axis, AXIS_DEPENDENT, &level->rows, error))
        return false;
    uint64_t count = level->rows.count, position = 0;
    if (!count)
        return end_here(walker);
    if (level->pin != UNPINNED)
        return step_to(walker, depth, level->pin < count ? level->pin : count - 1, error);
    if (walker->tour.order != ITERATE_IN_ORDER)
        position = hash_number(walker->tour.seed, walker->draws++) % count;
    if (walker->tour.order == ITERATE_PROBING && !level->is_combed) {
        walker->weight *= (double)count;
        return step_to(walker, depth, position, error);
    }
    uint64_t found = iterator->cases.count;
    for (uint64_t i = 0; i < count && !iterator->is_over; i++, position++) {
        if (!step_to(walker, depth, position < count ? position : position - count, error))
            return false;
        if (level->is_witness && iterator->cases.count > found)
            break;
    }
    return true;
}

bool case_iterator_run(struct case_iterator *iterator, struct tour tour, struct error *error) {
    struct walker walker = {iterator, &iterator->branch->target, .tour = tour};
    EACH(level, iterator->levels)
        walker.drops_twins |= level->has_twins && !level->is_skipped;
    walker.drops_twins &= tour.order == ITERATE_IN_ORDER && !tour.keeps_twins;
    plan_use_device_set(iterator->plan, iterator->branch, iterator->device_set);
    iterator->probes = 0;
    iterator->ends = iterator->cases = (struct tally){0};
    iterator->is_over = false;
    bool ok;
    do {
        walker.weight = 1;
        iterator->probes++;
        ok = descend(&walker, 0, error);
    } while (ok && tour.order == ITERATE_PROBING && !iterator->is_over);
    hash_index_release(&walker.seen);
    return ok;
}
