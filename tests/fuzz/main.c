/* libFuzzer's way in. $KSWEEP_FUZZ names the target. */
#include <stdlib.h>

#include "targets.h"

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size);

static const struct fuzz_target *chosen_target(void) {
    for (const struct fuzz_target *target = targets; target->name; target++)
        if (string_equal(target->name, getenv("KSWEEP_FUZZ")))
            return target;
    fputs("KSWEEP_FUZZ names no target\n", stderr);
    exit(EXIT_BAD_INPUT);
}

int LLVMFuzzerTestOneInput(const unsigned char *bytes, size_t size) {
    static const struct fuzz_target *target;
    if (!target) {
        target = chosen_target();
        targets_prepare();
    }
    target->feed((struct file_view){bytes, size});
    errors_release_all();
    return 0;
}
