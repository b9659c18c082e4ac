#include "supervisor/profile.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"

static const char *const wait_names[WAIT_COUNT] = {
    [WAIT_COMPILERS] = "compiling",
    [WAIT_DEVICE] = "opening devices",
    [WAIT_REFERENCES] = "setups and references",
    [WAIT_BUFFERS] = "filling buffers",
    [WAIT_CEILINGS] = "ceilings",
    [WAIT_MEASUREMENTS] = "measuring and checking",
    [WAIT_SPACING] = "spacing",
    [WAIT_EXITS] = "workers' exits",
};

void profile_add(struct profile *profile, enum wait wait, int64_t since_ns) {
    profile->waited_ns[wait] += clock_ns() - since_ns;
}

void profile_print(const struct profile *profile) {
    const char *setting = getenv("KSWEEP_PROFILE");
    if (!setting || !*setting || !profile->start_ns)
        return;
    int64_t other_ns = clock_ns() - profile->start_ns;
    fputs("Profile, in seconds:", stderr);
    for (enum wait wait = 0; wait < WAIT_COUNT; wait++) {
        fprintf(stderr, " %s %.2f,", wait_names[wait], (double)profile->waited_ns[wait] / 1e9);
        other_ns -= profile->waited_ns[wait];
    }
    fprintf(stderr, " other %.2f\n", (double)other_ns / 1e9);
}
