/* Records why a signal ends the worker: a kernel on the host touched memory that it must not, its
 * stack ran out, or another program sent the signal. */
#pragma once

#include "worker/device/context.h"

void faults_watch(struct heartbeat *heartbeat, struct device_context *context);
