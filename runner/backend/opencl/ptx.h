/* A kernel's signature from NVIDIA's binary, which is PTX, for when its driver will not say. */
#pragma once

#include "backend/api/binary.h"

/* Sets the parameters of the binary's entry, without their names. False if it is not there. */
bool ptx_read_signature(struct binary *binary);
