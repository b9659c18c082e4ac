/* Launches ksweep's own kernels. They time an empty launch, flush the cache, poison memory, and
 * check buffers on the device so that the host need not download them. */
#pragma once

#include "worker/device/context.h"

bool builtin_load(struct device_context *context, struct failure *failure);
/* Those that most jobs launch, for building ahead. The list is empty if they cannot be loaded. */
op_binding_list builtin_bindings(struct device_context *context, struct arena *arena);
bool builtin_launch_empty(struct device_context *context, bool is_timed, struct failure *failure);
bool builtin_launch_read(struct device_context *context, struct memory *memory,
                         struct failure *failure);
/* Fills the shared memory, and the threads' private memory, that the next kernel will get. */
bool builtin_launch_poison(struct device_context *context, unsigned stream, uint32_t word,
                           size_t shared_bytes, bool has_private_memory, struct failure *failure);

/* What the device has found to be right in one buffer. The host checks anything else. */
struct device_check {
    bool output_is_right, inputs_and_guards_ok;
    double max_error;
};

/* Fills in one of `checks` for each buffer. Waits for the device. */
bool builtin_check(struct device_context *context, bool with_outputs, bool with_inputs_and_guards,
                   struct device_check *checks, struct failure *failure);
