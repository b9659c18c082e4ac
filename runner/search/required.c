#include "search/required.h"

#include <string.h>

enum { EFFORT = 1 << 22 }; /* combinations that one branch of a condition may leave to test */

struct finder {
    struct search *search;
    struct space *space;
    struct expr *condition;
    struct hash_index *found;
    bool wants_one, has_one;
    bool is_incomplete; /* some branch left too many combinations */
};

/* The parts of a condition that must all hold, and are yet to be looked at. */
struct conjuncts {
    struct expr *const *items;
    size_t count;
    const struct conjuncts *rest;
};

static bool add_case(void *context, struct case_iterator *iterator, struct error *error) {
    struct finder *finder = context;
    struct arena *arena = &finder->search->spaces.arena;
    uint64_t id;
    if (!bound_case_id(&iterator->current, &id, error))
        return false;
    if (hash_index_insert(finder->found, id))
        LIST_ADD(arena, finder->space->required, space_copy_positions(finder->space, arena));
    iterator->is_over |= finder->has_one = finder->wants_one;
    return true;
}

static bool add_cases(struct finder *finder, uint64_t *pins, struct error *error) {
    struct case_iterator *iterator = finder->space->iterator;
    struct expr *both[] = {finder->search->plan->only, finder->condition};
    struct expr and = {EXPR_AND, .operands = {both, COUNT_OF(both), 0}};
    iterator->only = both[0] ? &and : finder->condition;
    bool ok = space_iterate(
        &(struct space){iterator, .pins = pins},
        (struct iterate_options){ITERATE_IN_ORDER, EFFORT, add_case, .context = finder}, error);
    iterator->only = both[0];
    finder->is_incomplete |= iterator->is_over;
    return ok;
}

/* The depth of the axis that `name == value` or `name in [values]` fixes, or else SIZE_MAX. */
static size_t fixed_depth(const struct case_iterator *iterator, const struct expr *part) {
    const struct target *target = iterator->current.target;
    if ((part->kind != EXPR_EQUAL && part->kind != EXPR_IN) ||
        part->operands.items[0]->kind != EXPR_NAME ||
        part->operands.items[0]->slot == target->parameter_slots.count ||
        LIST_COUNT(operand, part->operands, (*operand)->kind != EXPR_LITERAL) > 1)
        return SIZE_MAX;
    int slot = target->parameter_slots.items[part->operands.items[0]->slot];
    EACH(cursor, iterator->cursors) {
        const index_list *members = &cursor->axis->members;
        if (cursor->is_fixed && members->count == 1 && (int)members->items[0] == slot)
            return (size_t)(cursor - iterator->cursors.items);
    }
    return SIZE_MAX;
}

/* A space may be too large to go through. So each branch of an `or` is taken by itself, and its
 * equalities pin their axes. Only the other axes are then gone through. */
static bool narrow(struct finder *finder, struct conjuncts todo, uint64_t *pins,
                   struct error *error) {
    struct case_iterator *iterator = finder->space->iterator;
    if (finder->has_one)
        return true;
    if (!todo.count)
        return todo.rest ? narrow(finder, *todo.rest, pins, error) : add_cases(finder, pins, error);
    const struct expr *part = *todo.items;
    struct conjuncts rest = {todo.items + 1, todo.count - 1, todo.rest};
    if (part->kind == EXPR_AND)
        return narrow(finder, (struct conjuncts){part->operands.items, part->operands.count, &rest},
                      pins, error);
    bool ok = true, may_hold;
    size_t depth = fixed_depth(iterator, part);
    if (part->kind == EXPR_OR) {
        EACH(branch, part->operands)
            ok = ok && narrow(finder, (struct conjuncts){branch, 1, &rest}, pins, error);
    } else if (depth != SIZE_MAX && pins[depth] == UNPINNED) {
        for (size_t i = 1; ok && i < part->operands.count; i++) {
            pins[depth] =
                axis_nearest(&iterator->cursors.items[depth].rows, &part->operands.items[i]->value);
            ok = narrow(finder, rest, pins, error);
        }
        pins[depth] = UNPINNED;
    } else {
        iterator->only = part;
        ok = case_iterator_may_have_cases(iterator, &may_hold, error);
        iterator->only = finder->search->plan->only;
        ok = ok && (!may_hold || narrow(finder, rest, pins, error));
    }
    return ok;
}

static bool find(struct finder *finder, struct error *error) {
    struct space *space = finder->space;
    return !finder->condition ||
           narrow(finder, (struct conjuncts){&finder->condition, 1, NULL},
                  (void *)arena_copy(&finder->search->spaces.arena, space->pins,
                                     space->iterator->cursors.count * sizeof *space->pins),
                  error);
}

bool required_find(struct search *search, struct error *error) {
    const struct plan *plan = search->plan;
    struct hash_index baselines = {0};
    bool ok = true;
    EACH(space, search->spaces.all) {
        struct finder always = {search, space, plan->always, .found = &search->required};
        struct finder baseline = {search, space, plan->baseline, &baselines, .wants_one = true};
        ok = ok && (!space->iterator->current.has_values ||
                    (find(&always, error) && find(&baseline, error)));
        if (ok && always.is_incomplete) {
            error_at(error, plan->always->at,
                     "'always' leaves too many combinations to go through");
            ok = error_hint(error,
                            "give each large axis its value, as in TILE == 16 and block == 256");
        }
    }
    hash_index_release(&baselines);
    return ok;
}

bool search_requires(const struct search *search, const struct row *row) {
    return hash_index_has(&search->required, row->summary.id);
}
