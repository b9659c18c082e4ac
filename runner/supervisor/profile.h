/* Where a run's time goes: how long the supervisor waits for each kind of work. */
#pragma once

#include <stdint.h>

enum wait {
    WAIT_COMPILERS,
    WAIT_DEVICE,
    WAIT_REFERENCES,
    WAIT_BUFFERS,
    WAIT_CEILINGS,
    WAIT_MEASUREMENTS,
    WAIT_SPACING,
    WAIT_EXITS,
    WAIT_COUNT,
};

struct profile {
    int64_t start_ns, waited_ns[WAIT_COUNT];
};

/* Counts the time from `since_ns` until now. */
void profile_add(struct profile *profile, enum wait wait, int64_t since_ns);
/* Prints one line on standard error, if $KSWEEP_PROFILE is set. */
void profile_print(const struct profile *profile);
