/* A space is what one search is for: the cases of a variant on a device that share a problem, a
 * cache mode and a timer. It may be far too large to list, so its cases are reached by position. */
#pragma once

#include "plan/cases/count.h"

struct space {
    struct case_iterator *iterator; /* shared by the spaces of its branch and lineup */
    uint64_t *pins; /* by level: where the axes that set it apart stand; the rest UNPINNED */
    struct case_count size;
};

/* A zeroed one can be released. */
struct spaces {
    struct arena arena;
    LIST(struct case_iterator *) iterators;
    LIST(struct space) all;
    bool mixes_problems; /* there were too many to give each a space */
};

/* If that makes over `most` spaces, problems and modes are not told apart. */
bool spaces_init(struct spaces *spaces, struct plan *plan, size_t most, struct error *error);
/* Goes through up to about `effort` combinations in all, to make more extents exact. */
bool spaces_count(struct spaces *spaces, uint64_t effort, struct error *error);
void spaces_release(struct spaces *spaces);

/* Whether its cases can be measured here. */
bool space_has_device(const struct space *space);
/* Whether it may have more cases than that. */
bool space_has_more(const struct space *space, size_t tried);

bool space_iterate(const struct space *space, struct iterate_options options, struct error *error);

/* Each of these leaves the space's walk, and its family's point, at the case that it has found.
 * It finds none that is in `tried`, a set of row ids, which may be NULL. */
bool space_go(const struct space *space, const uint64_t *positions, const struct hash_index *tried,
              bool *found, struct error *error);
/* All cases are equally likely, unless `where` passes very few or axes depend on each other. */
bool space_draw(const struct space *space, uint64_t seed, const struct hash_index *tried,
                bool *found, struct error *error);
