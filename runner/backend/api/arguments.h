/* Lays out an operation's arguments as bytes, the way that C passes them. */
#pragma once

#include "backend/api/binary.h"

/* A buffer or a stream among the arguments. Only the backend knows what stands for it: an address,
 * a texture object, a cl_mem. */
struct argument_handle {
    const struct argument *argument;
    enum parameter_kind kind; /* of the parameter that takes it */
    uint64_t *value;          /* for the backend to set */
};

struct packed_arguments {
    LIST(void *) values; /* one for each parameter, as ks_call and cuLaunchKernel take them */
    LIST(struct argument_handle) handles;
};

size_t argument_size(const struct argument *argument);

/* Writes the scalars and lists the handles. A value is padded with zeros to the size of its
 * parameter. `binary` may be NULL, or lack a signature; every handle is then a plain pointer. */
void packed_arguments_init(struct packed_arguments *packed, const struct operation *operation,
                           const struct binary *binary);
void packed_arguments_release(struct packed_arguments *packed);
