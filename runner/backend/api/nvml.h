/* Watches an NVIDIA GPU through its management library, under any backend. */
#pragma once

#include "backend/api/monitor.h"

extern const struct gpu_monitor nvml_monitor;
