/* What `make fuzz` feeds, and what tests/unit/fuzzed.c feeds again. A target aborts on an input
 * that breaks one of its rules, and runs none of the code that an input names. */
#pragma once

#include "base/file.h"

struct fuzz_target {
    const char *name;
    void (*feed)(struct file_view input);
};

extern const struct fuzz_target targets[]; /* ends with a zeroed one */

/* From the top of the checkout, moves into a scratch folder that goes when the process ends. */
void targets_prepare(void);
