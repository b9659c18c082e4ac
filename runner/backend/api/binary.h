/* A compiled program, and its file. */
#pragma once

#include "job/job.h"
#include "job/measurement.h"

/* The values are letters, because the probes in backend/api/embedded/ write them into a string. */
enum parameter_kind {
    PARAMETER_POINTER = 'p',
    PARAMETER_FLOAT_POINTER = 'F',
    PARAMETER_DOUBLE_POINTER = 'D',
    PARAMETER_INTEGER = 'i',
    PARAMETER_REAL = 'r',
    PARAMETER_OTHER = 's',   /* a struct or vector, by value */
    PARAMETER_UNKNOWN = 'u', /* by value, of a type that only the driver can check */
    PARAMETER_BYTES = 'b',   /* of any kind: a cubin or PTX tells only the size */
    PARAMETER_LOCAL = 'l',
    /* An image's `size` is the number of its dimensions. */
    PARAMETER_IMAGE = 'I',
    PARAMETER_WRITTEN_IMAGE = 'W',
    /* These take a buffer of one placement. */
    PARAMETER_CONSTANT = 'C',
    PARAMETER_TEXTURE = 'T',
    PARAMETER_SHARED = 'S',
};

struct parameter {
    enum parameter_kind kind;
    size_t size;        /* 0 if unknown */
    const char *name;   /* NULL if unknown */
    uint32_t set, slot; /* with bindings: a buffer's set and binding, or a scalar's offset */
};

/* Only for a binary that `has_bindings`. */
static inline bool parameter_takes_buffer(const struct parameter *parameter) {
    return parameter->kind != PARAMETER_INTEGER && parameter->kind != PARAMETER_REAL;
}

/* A file that the compiler or the linker read. A relative path starts from the program's folder. */
struct dependency {
    const char *path;
    uint64_t hash;
};

/* What a specialized kernel gets for one of its parameters. */
struct specialized_argument {
    enum argument_kind kind; /* a buffer, a scalar or a workspace */
    /* The position among the leaves of the operation's arguments; the scalar's bytes; or the bytes
     * for each block. */
    uint64_t value;
};

/* How a compiler that `specializes` wants its kernel to be launched. */
struct specialization {
    size_t block; /* 0 for any other compiler */
    size_t shared_bytes, cluster[3];
    LIST(struct specialized_argument) arguments;
};

struct binary {
    struct arena arena;
    const char *entry; /* the kernel's symbol */
    const char *compiler;
    /* The compiler that made the binary. Within a run, one name such as "$CC" must always stand for
     * one identity: a version, and any flags from the environment. */
    struct {
        const char *name, *identity;
    } tool;
    LIST(struct parameter) parameters;
    struct specialization specialization; /* in place of the parameters */
    /* A shader's parameters are its bindings, and then its scalars. The buffers among the arguments
     * fill the first in order, and the scalars the second, wherever they stand. */
    bool has_bindings;
    index_list samplers; /* positions of the kernel's sampler parameters, which `args` leaves out */
    bool returns_integer; /* host code whose function returns an integer or a bool */
    LIST(struct dependency) dependencies;
    /* Only for a Python function: the folders that the dependencies may be read from, with the best
     * first. */
    string_list folders;
    const char *load_flags; /* for a driver that finishes compiling as it loads the code; or NULL */
    struct text code;
    /* Equal for programs that run the same code on the same constants, whatever their defines.
     * A backend's `compile` may seed the hash with anything else that affects the program. */
    uint64_t code_hash;
    double spilled_bytes; /* valid only if the compiler reports spills */
    double setup_ms;      /* the part of the compile spent starting the compiler; not stored */
};

static inline bool binary_is_python(const struct binary *binary) {
    return binary->folders.count > 0;
}

/* The code comes first in the file, so that a loader can take the file as it is. */
bool binary_write(const struct binary *binary, const char *path, struct error *error);
/* Fails if the file is damaged. Release the binary either way. */
bool binary_read(struct binary *binary, const char *path, struct error *error);
void binary_release(struct binary *binary);

/* Sets the parameters and `returns_integer` from the string that a probe left in the code. */
bool binary_find_signature(struct binary *binary, struct failure *failure);

/* Goes through the parameters of a binary that `has_bindings`. */
struct parameter_cursor {
    const struct binary *binary;
    size_t bindings, scalars; /* how many have been taken */
};

/* The parameter for the next leaf of the arguments, or NULL if there is no more of its sort. */
const struct parameter *parameter_next(struct parameter_cursor *cursor,
                                       const struct argument *argument);

/* Checks the count, kinds and sizes of an operation's arguments. Python does that as it binds them.
 */
bool binary_accepts(const struct binary *binary, const struct operation *operation,
                    const struct buffer *buffers, struct failure *failure);

/* The operation as the kernel must be launched, which differs if the binary is specialized. */
const struct operation *binary_operation(const struct binary *binary,
                                         const struct operation *operation, struct arena *arena);
