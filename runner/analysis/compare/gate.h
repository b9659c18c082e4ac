/* Judges --fail-slower and --strict: whether a comparison is evidence that nothing got worse. */
#pragma once

#include "analysis/compare/comparison.h"

struct gate {
    bool has_limit;
    double allowed; /* how much slower a case may be, as a fraction */
    bool is_strict; /* a skipped case fails, and so does a timed one without a partner */
};

/* Whether the pair is shown to be worse. Without a limit, any change to slower is. */
bool gate_fails_pair(const struct comparison *comparison, const struct gate *gate,
                     const struct case_pair *pair);
/* Whether more restarts could change the gate's answer for the pair. */
bool gate_is_undecided(const struct gate *gate, const struct case_pair *pair);
/* Unless all is well, the error says why: EXIT_CASE_FAILED if something is shown to be worse, and
 * EXIT_NOTHING_MEASURED if evidence is lacking. */
enum exit_status gate_judge(const struct comparison *comparison, const struct gate *gate,
                            struct error *error);
