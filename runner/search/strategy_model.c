/* The `model` strategy: fits a Gaussian process to the ranks of the cases so far, and chooses the
 * candidates that it expects to improve most on the best. Ranks do not depend on the scale of the
 * times, and give failed cases a place. Candidates are drawn, so the space is never listed. */
#include <math.h>

#include "search/features.h"
#include "search/moves.h"

enum {
    MAX_KNOWN = 160, /* cases that predictions rest on */
    MAX_FITTED = 64, /* cases that the model's parameters are fitted to */
    MAX_CHOSEN = 32, /* from one set of candidates */
    NEAR_CANDIDATES = 350,
    RANDOM_CANDIDATES = 150,
    MOVES = 5 * NEAR_CANDIDATES,
    PROBES = 1 << 14,
};

static const double LEADERS = 4; /* about the mean rank of the case that a move starts from */

/* One set of candidates, and the choice among them. */
struct choice {
    const struct space *space;
    const struct search_history *history;
    struct arena arena;
    position_list cases; /* the known ones, best first, and then the candidates */
    size_t most;         /* cases to gather */
    struct hash_index seen;
};

/* Thins `count` items to `kept`: the first ones make one half, and the rest are taken evenly. */
static size_t thinned(size_t index, size_t kept, size_t count) {
    size_t half = kept / 2;
    return index < half ? index : half + (index - half) * (count - half) / (kept - half);
}

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Returns their targets. The root spreads the best ranks apart. Failed cases tie for the last. */
static const double *add_known(struct choice *choice) {
    const struct search_history *history = choice->history;
    size_t ranked = history->ranked.count, tried = ranked + history->failed.count;
    size_t known = lesser(tried, MAX_KNOWN);
    double *targets = arena_new(&choice->arena, known, sizeof *targets);
    for (size_t i = 0; i < known; i++) {
        size_t rank = thinned(i, known, tried);
        LIST_ADD(&choice->arena, choice->cases,
                 rank < ranked ? history->ranked.items[rank]
                               : history->failed.items[rank - ranked]);
        targets[i] = sqrt((rank < ranked ? (double)rank + 0.5 : (double)(ranked + tried) / 2) /
                          (double)tried);
    }
    return targets;
}

static bool add_if_new(void *context, struct case_iterator *iterator, struct error *error) {
    struct choice *choice = context;
    uint64_t id;
    if (!bound_case_id(&iterator->current, &id, error))
        return false;
    if (!hash_index_has(choice->history->tried, id) && hash_index_insert(&choice->seen, id))
        LIST_ADD(&choice->arena, choice->cases,
                 space_copy_positions(choice->space, &choice->arena));
    iterator->is_over |= choice->cases.count >= choice->most;
    return true;
}

/* A combination that the file gets wrong is no candidate. */
static void add_candidates(struct choice *choice, struct rng *rng) {
    const struct space *space = choice->space;
    uint64_t *positions =
        arena_new(&choice->arena, space->iterator->cursors.count, sizeof *positions);
    struct error unused;
    choice->most = choice->cases.count + NEAR_CANDIDATES;
    for (int move = 0;
         choice->history->ranked.count && move < MOVES && choice->cases.count < choice->most;
         move++) {
        bool is_case;
        if (move_from_leaders(space, choice->history, LEADERS, rng, positions, &unused) &&
            space_go(space, positions, NULL, &is_case, &unused) && is_case)
            add_if_new(choice, space->iterator, &unused);
    }
    choice->most += RANDOM_CANDIDATES;
    space_iterate(space,
                  (struct iterate_options){ITERATE_PROBING, PROBES, add_if_new, choice,
                                           .seed = hash_number(rng->seed, rng->calls++)},
                  &unused);
}

/* Takes `count` of the `among` points from `start` on. */
static struct gp_points some_of(struct gp_points all, size_t start, size_t among, size_t count,
                                struct arena *arena) {
    struct gp_points some = {count, all.width, arena_new(arena, count * all.width, sizeof(double))};
    for (size_t f = 0; f < all.width; f++)
        for (size_t i = 0; i < count; i++)
            some.features[f * count + i] =
                all.features[f * all.count + start + thinned(i, count, among)];
    return some;
}

static struct gp_prediction predict(struct choice *choice, const double *targets, size_t known) {
    struct arena *arena = &choice->arena;
    size_t fitted = lesser(known, MAX_FITTED), candidates = choice->cases.count - known;
    struct gp_points all = features_of(choice->space, choice->cases, arena);
    double *fitted_targets = arena_new(arena, fitted, sizeof *fitted_targets);
    for (size_t i = 0; i < fitted; i++)
        fitted_targets[i] = targets[thinned(i, fitted, known)];
    return gp_predict(some_of(all, 0, known, known, arena), targets,
                      gp_fit(some_of(all, 0, known, fitted, arena), fitted_targets, arena),
                      some_of(all, known, candidates, candidates, arena), arena);
}

/* Each chosen candidate counts as measured for the next choice, so they do not crowd together. */
static void choose(struct choice *choice, struct rng *rng, size_t count, position_list *chosen,
                   struct arena *arena) {
    const double *targets = add_known(choice);
    size_t known = choice->cases.count;
    add_candidates(choice, rng);
    struct gp_prediction prediction = predict(choice, targets, known);
    const uint64_t **candidates = choice->cases.items + known;
    size_t size = choice->space->iterator->cursors.count * sizeof **candidates;
    for (count = lesser(count, prediction.candidates.count); count--;) {
        size_t best = 0;
        double most = -INFINITY;
        for (size_t i = 0; i < prediction.candidates.count; i++) {
            double gain = candidates[i] ? gp_expected_improvement(&prediction, i, targets[0]) : NAN;
            best = gain > most ? i : best;
            most = fmax(most, gain);
        }
        LIST_ADD(arena, *chosen, (const void *)arena_copy(arena, candidates[best], size));
        candidates[best] = NULL;
        gp_assume_measured(&prediction, best, &choice->arena);
    }
}

static position_list shortlist(const struct space *space, const struct search_history *history,
                               uint64_t seed, size_t count, struct arena *arena) {
    struct rng rng = {hash_string(seed, "model"), 0};
    struct choice choice = {space, .history = history};
    position_list chosen = {0};
    for (size_t before = SIZE_MAX; chosen.count < count && chosen.count != before;) {
        before = chosen.count;
        choice.cases = (position_list){0};
        choose(&choice, &rng, lesser(count - chosen.count, MAX_CHOSEN), &chosen, arena);
        arena_release(&choice.arena);
    }
    hash_index_release(&choice.seen);
    return chosen;
}

const struct search_strategy strategy_model = {propose_nearby, shortlist, .reads_times = true};
