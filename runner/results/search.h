/* What a run's results keep of a search. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

struct search_summary {
    const char *strategy; /* NULL in a sweep */
    double cases;         /* that it could choose from; 0 if they are too rare to estimate */
    bool is_exact;        /* or that is an estimate */
    bool mixes_problems;  /* it had too many to search each by itself */
    double spent_s;       /* in all its sittings */
};

/* Such as "4281 cases" or "about 5.1e+10 cases". */
NEVER_NULL const char *search_size_text(struct arena *arena, const struct search_summary *search);
