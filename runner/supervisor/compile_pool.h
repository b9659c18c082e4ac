/* The compile pool. Its members are processes, since NVRTC gains little from threads, and a
 * compiler that crashes or hangs then costs one program. */
#pragma once

#include "supervisor/supervisor.h"

enum builtin_program { BUILTIN_KERNELS, BUILTIN_CEILINGS };

/* Programs are made again when their turn comes, so that a long queue takes little memory. */
struct compile_task {
    size_t row;
    enum scope scope; /* SCOPE_COUNT for ksweep's own kernels on the row's device */
    size_t position;  /* among the job's programs, or an enum own_program */
    uint64_t key;
    const struct device_info *device;
    /* Only to build a program that is compiled, for this launch. */
    uint64_t compiled_key;
    struct launch launch;
    struct draw draw; /* of the jobs that have the program */
};

typedef LIST(struct compile_task) compile_task_list;

struct program builtin_program_of(const struct compile_task *task, struct arena *arena);

/* Leaves each order's outcome under its key. At most `most` compilers work at once. */
bool pool_run(struct supervisor *supervisor, compile_task_list tasks, size_t most,
              struct error *error);
