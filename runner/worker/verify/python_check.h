/* Runs a `check` that is written in Python in a process of its own. A kernel's source could
 * otherwise replace the library functions that the check calls. */
#pragma once

#include <sys/types.h>

#include "backend/api/device.h"

/* A zeroed one has no process. */
struct python_check {
    pid_t id;
    int channel;
    struct memory *const *memories; /* those that are mapped are the function's arguments */
    size_t count;
};

/* Call this before any kernel is loaded. `count` is that of the binding's memories. */
bool python_check_init(struct python_check *check, const struct op_binding *binding, size_t count,
                       struct failure *failure);
/* Calls the function on what the memories hold now. */
bool python_check_call(struct python_check *check, struct failure *failure);
void python_check_release(struct python_check *check);
