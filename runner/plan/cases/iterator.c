#include "plan/cases/iterator.h"

#include <inttypes.h>

#include <math.h>

enum { MAX_EXHAUSTIVE = 256, MAX_COMPARED = 1 << 16 };

struct iteration {
    struct case_iterator *iterator;
    struct bindings *bindings;
    struct iterate_options options;
    uint64_t draws;
    double weight;
    bool drops_duplicates;
    struct hash_index seen;
};

/* The set of the target's axes, and of all names that need one. */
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

bool cursor_is_in(const struct axis_cursor *cursor, const bool *set) {
    EACH(member, cursor->axis->members)
        if (set[*member])
            return true;
    return false;
}

/* Hashes those of the axis's present values that reach the work. */
static uint64_t hash_row(uint64_t hash, const struct axis *axis, const struct bound_case *bound) {
    EACH(member, axis->members)
        if (bound->target->reached[*member])
            hash = value_hash(hash, bound->bindings.values[*member]);
    return hash;
}

static bool may_have_duplicates(const struct axis_cursor *cursor, struct bound_case *bound) {
    bool is_all_reached = true;
    EACH(member, cursor->axis->members)
        is_all_reached &= bound->target->reached[*member];
    if (is_all_reached || !cursor->is_fixed || cursor->rows.count > MAX_COMPARED)
        return !is_all_reached;
    struct hash_index seen = {0};
    for (uint64_t position = 0; position < cursor->rows.count; position++)
        if (axis_bind(&bound->bindings, cursor->axis, &cursor->rows, position))
            hash_index_add(&seen, hash_row(0, cursor->axis, bound), 0);
    bool has_duplicates = seen.count < cursor->rows.count;
    hash_index_release(&seen);
    return has_duplicates;
}

static void classify_cursors(struct case_iterator *iterator) {
    const bool *reached = iterator->current.target->reached;
    bool is_filter_only = true;
    double combinations = 1;
    for (size_t depth = iterator->cursors.count; depth--;) {
        struct axis_cursor *cursor = &iterator->cursors.items[depth];
        combinations *= cursor->is_fixed ? (double)cursor->rows.count : INFINITY;
        cursor->is_filter_only = is_filter_only &= !cursor_is_in(cursor, reached);
        cursor->is_exhaustive = is_filter_only && combinations <= MAX_EXHAUSTIVE;
        cursor->has_duplicates = !is_filter_only && may_have_duplicates(cursor, &iterator->current);
    }
}

bool case_iterator_init(struct case_iterator *iterator, const struct target *target,
                        struct device_set device_set, const struct expr *only,
                        struct error *error) {
    *iterator = (struct case_iterator){.only = only};
    bound_case_init(&iterator->current, &iterator->arena, target, device_set);
    iterator->ignores_condition =
        arena_new(&iterator->arena, target->conditions.count, sizeof(bool));
    iterator->lacks_parameter =
        arena_new(&iterator->arena, target->parameter_slots.count, sizeof(bool));
    const bool *varying = find_varying(target, &iterator->arena);
    for (size_t depth = 0; iterator->current.has_values && depth < target->axes.count; depth++) {
        const struct axis *axis = &target->symbols.axes.items[target->axes.items[depth]];
        LIST_ADD(&iterator->arena, iterator->cursors,
                 (struct axis_cursor){axis, .is_fixed = is_fixed(target, axis, varying),
                                      .pin = UNPINNED});
        struct axis_cursor *cursor = &iterator->cursors.items[depth];
        if (cursor->is_fixed &&
            !axis_open(&iterator->current.bindings, axis, AXIS_FIXED, &cursor->rows, error))
            return false;
    }
    classify_cursors(iterator);
    return true;
}

void case_iterator_release(struct case_iterator *iterator) {
    EACH(cursor, iterator->cursors)
        axis_rows_release(&cursor->rows);
    arena_release(&iterator->arena);
    *iterator = (struct case_iterator){0};
}

void case_iterator_skip(struct case_iterator *iterator, const bool *kept) {
    const struct target *target = iterator->current.target;
    bool *unset = arena_new(&iterator->arena, target->symbols.all.count, sizeof *unset);
    EACH(cursor, iterator->cursors) {
        cursor->is_skipped = kept && !cursor_is_in(cursor, kept);
        EACH(member, cursor->axis->members)
            unset[*member] = cursor->is_skipped;
    }
    symbols_spread(&target->symbols, unset);
    for (size_t i = 0; i < target->conditions.count; i++)
        iterator->ignores_condition[i] =
            symbols_expr_names(&target->symbols, target->conditions.items[i].expr, unset);
    for (size_t i = 0; iterator->only && i < target->parameter_slots.count; i++)
        iterator->lacks_parameter[i] =
            target->parameter_slots.items[i] >= 0 && unset[target->parameter_slots.items[i]];
}

struct only_context {
    struct case_iterator *iterator;
    bool is_undecided;
    char case_name[CASE_ID_DIGITS + 1];
};

static bool read_case(struct only_context *only, struct value *value, struct error *error) {
    uint64_t id = 0;
    only->is_undecided = LIST_ANY(cursor, only->iterator->cursors, cursor->is_skipped);
    if (only->is_undecided || !bound_case_id(&only->iterator->current, &id, error))
        return false;
    snprintf(only->case_name, sizeof only->case_name, "%0*" PRIx64, CASE_ID_DIGITS, row_case(id));
    *value = value_word(only->case_name);
    return true;
}

static bool read_parameter(void *context, const struct expr *name, struct value *value,
                           struct error *error) {
    struct only_context *only = context;
    struct case_iterator *iterator = only->iterator;
    const struct target *target = iterator->current.target;
    if (name->slot == target->parameter_slots.count)
        return read_case(only, value, error);
    /* An absent name, such as block on the CPU, has an empty cell but reads as 1. */
    const struct symbol *symbol = target->parameter_slots.items[name->slot] < 0
                                      ? symbols_find(&target->symbols, SCOPE_CASE, name->name)
                                      : NULL;
    if (symbol && symbol->kind == SYMBOL_ABSENT)
        return bindings_read(&iterator->current.bindings, symbol->slot, value, error);
    only->is_undecided = iterator->lacks_parameter[name->slot];
    return !only->is_undecided &&
           bound_case_parameter(&iterator->current, name->slot, value, error);
}

static bool test_only(struct case_iterator *iterator, bool *holds, struct error *error) {
    struct only_context only = {.iterator = iterator};
    bool ok = !iterator->only ||
              expr_test(iterator->only, &(struct expr_values){read_parameter, &only}, holds, error);
    *holds |= only.is_undecided;
    return ok || only.is_undecided;
}

static bool test_conditions(struct iteration *iteration, size_t depth, bool *holds,
                            struct error *error) {
    const struct target *target = iteration->iterator->current.target;
    for (size_t i = 0; *holds && i < target->conditions.count; i++)
        if (target->conditions.items[i].depth == depth &&
            !iteration->iterator->ignores_condition[i] && iteration->iterator->current.has_values &&
            !bindings_test(iteration->bindings, target->conditions.items[i].expr, holds, error))
            return false;
    return true;
}

static bool is_new(struct iteration *iteration) {
    uint64_t hash = 0;
    size_t count = iteration->seen.count;
    EACH(cursor, iteration->iterator->cursors)
        hash =
            cursor->is_skipped ? hash : hash_row(hash, cursor->axis, &iteration->iterator->current);
    return hash_index_add(&iteration->seen, hash, count) == count;
}

static void count_add(struct weighted_count *count, double weight) {
    *count = (struct weighted_count){count->count + 1, count->weights + weight,
                                     count->squares + weight * weight};
}

static bool end_combination(struct iteration *iteration) {
    count_add(&iteration->iterator->ends, iteration->weight);
    iteration->iterator->is_over |= iteration->iterator->ends.count >= iteration->options.effort;
    return true;
}

static bool visit_combination(struct iteration *iteration, struct error *error) {
    const struct iterate_options *options = &iteration->options;
    bool is_case = true;
    if (!test_only(iteration->iterator, &is_case, error))
        return false;
    is_case = is_case && (!iteration->drops_duplicates || is_new(iteration));
    if (is_case)
        count_add(&iteration->iterator->cases, iteration->weight);
    return end_combination(iteration) &&
           (!is_case || !options->visit ||
            options->visit(options->context, iteration->iterator, error));
}

static bool descend(struct iteration *iteration, size_t depth, struct error *error);

static bool step_to(struct iteration *iteration, size_t depth, uint64_t position,
                    struct error *error) {
    struct axis_cursor *cursor = &iteration->iterator->cursors.items[depth];
    cursor->position = position;
    return axis_bind(iteration->bindings, cursor->axis, &cursor->rows, position)
               ? descend(iteration, depth + 1, error)
               : end_combination(iteration);
}

static bool descend(struct iteration *iteration, size_t depth, struct error *error) {
    struct case_iterator *iterator = iteration->iterator;
    bool holds = true;
    if (!test_conditions(iteration, depth, &holds, error))
        return false;
    if (!holds || depth == iterator->cursors.count)
        return holds ? visit_combination(iteration, error) : end_combination(iteration);
    struct axis_cursor *cursor = &iterator->cursors.items[depth];
    if (cursor->is_skipped)
        return descend(iteration, depth + 1, error);
    if (!cursor->is_fixed &&
        !axis_open(iteration->bindings, cursor->axis, AXIS_DEPENDENT, &cursor->rows, error))
        return false;
    uint64_t count = cursor->rows.count, position = 0;
    if (!count)
        return end_combination(iteration);
    if (cursor->pin != UNPINNED)
        return step_to(iteration, depth, cursor->pin < count ? cursor->pin : count - 1, error);
    if (iteration->options.order != ITERATE_IN_ORDER)
        position = hash_number(iteration->options.seed, iteration->draws++) % count;
    if (iteration->options.order == ITERATE_PROBING && !cursor->is_exhaustive) {
        iteration->weight *= (double)count;
        return step_to(iteration, depth, position, error);
    }
    uint64_t found = iterator->cases.count;
    for (uint64_t i = 0; i < count && !iterator->is_over; i++, position++) {
        if (!step_to(iteration, depth, position < count ? position : position - count, error))
            return false;
        if (cursor->is_filter_only && iterator->cases.count > found)
            break;
    }
    return true;
}

bool case_iterator_run(struct case_iterator *iterator, struct iterate_options options,
                       struct error *error) {
    struct iteration iteration = {iterator, &iterator->current.bindings, .options = options};
    EACH(cursor, iterator->cursors)
        iteration.drops_duplicates |= cursor->has_duplicates && !cursor->is_skipped;
    iteration.drops_duplicates &= options.order == ITERATE_IN_ORDER && !options.keeps_duplicates;
    iterator->probes = 0;
    iterator->ends = iterator->cases = (struct weighted_count){0};
    iterator->is_over = false;
    bool ok;
    do {
        iteration.weight = 1;
        iterator->probes++;
        ok = descend(&iteration, 0, error);
    } while (ok && options.order == ITERATE_PROBING && !iterator->is_over);
    hash_index_release(&iteration.seen);
    return ok;
}

bool case_iterator_may_have_cases(struct case_iterator *iterator, bool *may, struct error *error) {
    case_iterator_skip(iterator, symbols_new_set(&iterator->current.target->symbols));
    bool ok =
        case_iterator_run(iterator, (struct iterate_options){ITERATE_IN_ORDER, .effort = 1}, error);
    *may = iterator->cases.count > 0;
    case_iterator_skip(iterator, NULL);
    return ok;
}
