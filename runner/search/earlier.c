#include "search/earlier.h"

#include <math.h>

#include "results/journal.h"

enum { MAX_RANK_CARRIED = 4 * MAX_LEADERS }; /* `where` may rule out many for another problem */

/* An earlier case, with its rank among those of its variant, device and problem. */
struct leader {
    const struct row *row;
    double rank;
    /* For one space: */
    const uint64_t *positions;
    double distance; /* from the space's own problem, in positions */
    bool is_foreign; /* of another variant */
};

typedef LIST(struct leader) leader_list;

static uint64_t contest_of(const struct row *row) {
    return value_hash(row->comparison_group, row->summary.parameters[PARAMETER_VARIANT]);
}

static int by_contest_and_cost(const void *a, const void *b) {
    const struct row *p = ((const struct leader *)a)->row, *q = ((const struct leader *)b)->row;
    uint64_t x = contest_of(p), y = contest_of(q);
    return x != y ? (x > y) - (x < y) : rows_rank_by_cost(p, q);
}

static leader_list leaders_of(const struct results *earlier, struct arena *arena) {
    leader_list all = {0};
    EACH(row, earlier->rows)
        if (!isnan(row->rank_cost))
            LIST_ADD(arena, all, (struct leader){.row = row});
    LIST_SORT(all, by_contest_and_cost);
    for (size_t i = 1; i < all.count; i++)
        if (contest_of(all.items[i].row) == contest_of(all.items[i - 1].row))
            all.items[i].rank = all.items[i - 1].rank + 1;
    LIST_KEEP(leader, all, leader->rank < MAX_RANK_CARRIED);
    return all;
}

/* Gives each axis the value that is nearest to the earlier case's, or a random one if that case
 * lacks the axis. Returns whether they have any searched axis in common. */
static bool carry_over(const struct space *space, const struct results *earlier,
                       struct leader *leader, struct arena *arena) {
    const struct case_iterator *iterator = space->iterator;
    const struct symbols *symbols = &iterator->current.target->symbols;
    uint64_t *positions = arena_new(arena, iterator->cursors.count, sizeof *positions);
    bool has_axis = false, is_case;
    for (size_t depth = 0; depth < iterator->cursors.count; depth++) {
        const struct axis_cursor *cursor = &iterator->cursors.items[depth];
        if (!cursor->is_fixed) /* for its values after the axes so far */
            space_go(space, positions, NULL, &is_case, &(struct error){0});
        value_list values = {0};
        EACH(member, cursor->axis->members)
            LIST_ADD(arena, values,
                     results_parameter(earlier, leader->row, symbols->all.items[*member].name));
        bool is_known = LIST_ANY(value, values, value->kind != VALUE_NONE);
        positions[depth] = is_known ? axis_nearest(&cursor->rows, values.items)
                           : cursor->rows.count
                               ? hash_number(leader->row->summary.id, depth) % cursor->rows.count
                               : 0;
        if (space->pins[depth] == UNPINNED) {
            has_axis |= is_known;
            continue;
        }
        leader->distance +=
            is_known ? fabs((double)positions[depth] - (double)space->pins[depth]) : 0;
        positions[depth] = space->pins[depth];
    }
    leader->positions = positions;
    leader->is_foreign = !value_equal(leader->row->summary.parameters[PARAMETER_VARIANT],
                                      value_word(iterator->current.target->variant->name));
    return has_axis;
}

static int by_promise(const void *a, const void *b) {
    const struct leader *p = a, *q = b;
    double x = p->rank + p->distance, y = q->rank + q->distance;
    return p->is_foreign != q->is_foreign ? p->is_foreign - q->is_foreign
           : x != y                       ? (x > y) - (x < y)
                                          : (p->row > q->row) - (p->row < q->row);
}

static void add_leaders(struct space *space, const struct results *earlier, leader_list all,
                        struct arena *lasting) {
    struct arena arena = {0};
    struct hash_index added = {0};
    leader_list own = {0};
    EACH(each, all) {
        struct leader leader = *each;
        if (carry_over(space, earlier, &leader, &arena))
            LIST_ADD(&arena, own, leader);
    }
    LIST_SORT(own, by_promise);
    for (size_t i = 0; i < own.count && space->leaders.count < MAX_LEADERS; i++) {
        struct error unused; /* a combination that the file gets wrong is passed over */
        bool is_new;
        uint64_t id;
        if (space_go(space, own.items[i].positions, &added, &is_new, &unused) && is_new &&
            bound_case_id(&space->iterator->current, &id, &unused) && hash_index_insert(&added, id))
            LIST_ADD(lasting, space->leaders, space_copy_positions(space, lasting));
    }
    hash_index_release(&added);
    arena_release(&arena);
}

bool earlier_find_leaders(struct search *search, const char *path, struct error *error) {
    struct results earlier = {0};
    bool ok = journal_read(path, &earlier, error);
    leader_list all = ok ? leaders_of(&earlier, &earlier.arena) : (leader_list){0};
    EACH(space, search->spaces.all)
        if (space_has_device(space))
            add_leaders(space, &earlier, all, &search->spaces.arena);
    results_release(&earlier);
    return ok;
}
