/* The interface through which a worker compiles the sources of one language. */
#pragma once

#include "backend/api/binary.h"
#include "backend/api/traits.h"

/* A handle for what a language's compiler keeps from one program to the next. */
struct compiler;

/* One program to compile for one device. */
struct build {
    const struct device_info *device;
    const struct program *program;
    const char *temporary; /* an empty folder */
    struct arena *arena;
    const struct language *language;
};

struct compiler_ops {
    struct compiler *(*new)(void);
    void (*free)(struct compiler *compiler);
    /* Gives a hash that changes whenever the tools that would compile the program do. */
    bool (*identify)(struct compiler *compiler, const struct build *build, uint64_t *identity,
                     struct failure *failure);
    /* Runs in the program's folder, after `identify`. Messages go to standard error. */
    bool (*compile)(struct compiler *compiler, const struct build *build, struct binary *binary,
                    struct failure *failure);
    /* For a device that `builds_at_launch`: does that work now, into the vendor's cache. No kernel
     * runs, and the launch still does whatever this leaves undone. */
    bool (*prebuild)(struct compiler *compiler, const struct device_info *device,
                     const struct binary *binary, const struct launch *launch, double *spent_ms,
                     struct failure *failure);
};
