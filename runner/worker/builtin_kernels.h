/* ksweep's own kernels: an empty one, one that reads, two that poison, and checks that spare a
 * download. */
#pragma once

#include "worker/device_context.h"

bool assist_load(struct rig *rig, struct failure *failure);
bool assist_nothing(struct rig *rig, bool is_timed, struct failure *failure);
bool assist_read(struct rig *rig, struct memory *memory, struct failure *failure);
/* Fills the shared memory, and the threads' private memory, that the next kernel will get. */
bool assist_poison(struct rig *rig, unsigned stream, uint32_t word, size_t shared_bytes,
                   bool has_private_memory, struct failure *failure);

/* What the device could vouch for. Anything else is for the host to look at. */
struct assurance {
    bool output_is_right, rest_is_unchanged;
    double max_error;
};

/* One for each slot. The rest is the inputs and guards. Waits for the device. */
bool assist_check(struct rig *rig, bool with_outputs, bool with_rest, struct assurance *assurances,
                  struct failure *failure);
