/* Lays out an operation's arguments as bytes, the way that C passes them. */
#pragma once

#include "backend/api/binary.h"

/* An argument that only the backend can give a value: a buffer, a stream, an image or a tensor map.
 * An array of pointers comes after its members, and its value starts as its address on the host. */
struct argument_handle {
    const struct argument *argument;
    enum parameter_kind kind; /* of the parameter that takes it */
    uint64_t *value;          /* for the backend to set */
};

struct packed_arguments {
    LIST(void *) values; /* one for each parameter, as ks_call and cuLaunchKernel take them */
    LIST(struct argument_handle) handles;
    LIST(void *) arrays; /* of pointers */
};

enum { TENSOR_MAP_BYTES = 128 };

size_t argument_size(const struct argument *argument);

/* Writes the scalars and lists the handles. A value is padded with zeros to the size of its
 * parameter. `binary` may be NULL, or lack a signature; every handle is then a plain pointer. */
void packed_arguments_init(struct packed_arguments *packed, const struct operation *operation,
                           const struct binary *binary);
void packed_arguments_release(struct packed_arguments *packed);
