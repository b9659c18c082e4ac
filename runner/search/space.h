/* A space is what one search is for: the cases of a variant on a device that share a problem, a
 * cache mode and a timer. It may be far too large to list, so its cases are reached by position. */
#pragma once

#include "plan/cases/count.h"
#include "plan/plan.h"

/* Cases of one space, each as its position on every axis. */
typedef LIST(const uint64_t *) position_list;

enum { MAX_LEADERS = 16 };

struct space {
    struct case_iterator *iterator; /* shared by the spaces of one target and device set */
    uint64_t *pins; /* by axis: its position if it defines the space, else UNPINNED */
    struct case_count size;
    position_list required; /* by `always` or the baseline */
    position_list leaders;  /* of the run that `from` names, the most promising first */
    double least_us;        /* of its screenings so far, or 0 */
};

/* Zeroed spaces can be released. */
struct spaces {
    struct arena arena;
    LIST(struct case_iterator *) iterators;
    LIST(struct space) all;
    size_t most;         /* spaces that problems and modes may be divided into */
    bool mixes_problems; /* there were too many to give each a space */
};

/* If there would be more than `most` spaces, problems and modes share a space. */
bool spaces_init(struct spaces *spaces, const struct plan *plan, size_t most, struct error *error);
enum { COUNTING_IN_FULL = 1 << 26 }; /* an effort of a few seconds */
/* Goes through up to about `effort` combinations in all, to make more sizes exact. */
bool spaces_count(struct spaces *spaces, uint64_t effort, struct error *error);
void spaces_release(struct spaces *spaces);

/* Whether the space's cases can be measured on this machine. */
static inline bool space_has_device(const struct space *space) {
    return space->iterator->current.device != NULL;
}

/* Whether the space may have more than `tried` cases. */
bool space_has_more(const struct space *space, size_t tried);

bool space_iterate(const struct space *space, struct iterate_options options, struct error *error);

/* space_go and space_draw leave the space's iterator at the case that they find. They find none
 * that is in `tried`, a set of row ids, which may be NULL. */
bool space_go(const struct space *space, const uint64_t *positions, const struct hash_index *tried,
              bool *found, struct error *error);
/* All cases are equally likely, unless `where` passes very few or axes depend on each other. */
bool space_draw(const struct space *space, uint64_t seed, const struct hash_index *tried,
                bool *found, struct error *error);

/* Copies the position on each axis of the case that the space's iterator is at. */
void space_positions(const struct space *space, uint64_t *positions);
const uint64_t *space_copy_positions(const struct space *space, struct arena *arena);
