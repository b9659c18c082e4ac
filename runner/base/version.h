/* The release number, and the id of this build. */
#pragma once

#include <stdint.h>

#define KSWEEP_VERSION "1.1.0"

/* A hash of the worker's sources, which the Makefile computes. */
extern const uint64_t ksweep_build_id;
