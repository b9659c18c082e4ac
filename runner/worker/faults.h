/* Says why a signal ends the worker: where a kernel on the host touched memory that it must not,
 * that its stack ran out, or that another program sent it. */
#pragma once

#include "worker/device/context.h"

void faults_watch(struct heartbeat *heartbeat, struct device_context *context);
