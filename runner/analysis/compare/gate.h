/* Judges --fail-slower: whether a comparison is evidence that nothing got worse. */
#pragma once

#include "analysis/compare/comparison.h"

/* `allowed` is a fraction. Unless all is well, the error says why: EXIT_CASE_FAILED if something is
 * shown to be worse, and EXIT_NOTHING_MEASURED if evidence is lacking. */
enum exit_status gate_judge(const struct comparison *comparison, double allowed,
                            struct error *error);
