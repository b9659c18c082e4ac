/* Reads a kernel's parameters from a program that was just built. A reloaded one has lost them. */
#pragma once

#include "backend/api/compiler.h"
#include "backend/opencl/api.h"

/* OpenCL does not tell the size of a struct. So for each parameter of an unknown type, this adds a
 * kernel to `size_probes` that requires a block of that size. */
bool signature_read(const struct opencl_api *api, const struct build *build, cl_program handle,
                    struct binary *binary, struct text *size_probes, struct failure *failure);
/* `probes` is the source with those kernels added. */
void signature_read_sizes(const struct opencl_api *api, cl_program probes, struct binary *binary);
