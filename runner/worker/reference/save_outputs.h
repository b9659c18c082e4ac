/* Runs a setup or a reference untimed, and saves its outputs as files for the cases to map. */
#pragma once

#include "worker/device/execution.h"

bool save_outputs(struct execution *exec, struct failure *failure);
