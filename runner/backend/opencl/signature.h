/* Reads a kernel's parameters from a program that was just built. A reloaded one has lost them. */
#pragma once

#include "backend/api/compiler.h"
#include "backend/opencl/api.h"

bool signature_read(const struct opencl_api *api, const struct build *build, cl_program handle,
                    struct binary *binary, struct failure *failure);
