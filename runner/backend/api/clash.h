/* Finds out whether a compile failed because a define has the name of something in the source,
 * such as a parameter in a header. */
#pragma once

#include "backend/api/compiler.h"
#include "base/hash.h"

/* What was found for each line so far, since a sweep fails in the same place many times. A zeroed
 * one is empty. */
struct clashes {
    int64_t deadline_ns; /* after which no further test starts */
    struct arena arena;
    struct hash_index index;
    LIST(string_list) names;
};

/* If a clash made the compile fail, rewrites the reason. May compile the program a few times. */
void clashes_explain(struct clashes *clashes, struct compiler *compiler, const struct build *build,
                     struct failure *failure);
void clashes_release(struct clashes *clashes);
