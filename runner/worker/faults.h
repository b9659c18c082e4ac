/* Says where a kernel on the host touched memory that it must not, before the signal ends it. */
#pragma once

#include "worker/rig.h"

void faults_watch(struct beacon *beacon, struct rig *rig);
