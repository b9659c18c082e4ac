/* A pool of compilers that works through a queue while the supervisor waits for anything else.
 * They are processes because NVRTC gains little from threads, and so that a compiler that crashes
 * or hangs costs only one program. Each result becomes a prerequisite. */
#pragma once

#include "plan/plan.h"
#include "supervisor/child.h"

/* The last is the first of several: one for each enum dtype. */
enum builtin_program { BUILTIN_KERNELS, BUILTIN_CEILINGS, BUILTIN_TENSOR_CEILING };

/* Says where to find a program. The program is made again when a compiler is free, so that a long
 * queue takes little memory. */
struct compile_task {
    size_t row;
    enum scope scope; /* SCOPE_COUNT for ksweep's own kernels on the row's device */
    size_t position;  /* among the job's programs, or an enum builtin_program */
    uint64_t key;
    const struct device_info *device;
    /* Set for a prebuild, which builds an already compiled program for this launch. */
    uint64_t compiled_key;
    struct launch launch;
    struct draw draw; /* of the jobs that have the program */
    size_t turn;      /* the position in the batch of the first row that needs it */
};
typedef LIST(struct compile_task) compile_task_list;

struct program builtin_program_of(const struct compile_task *task, struct arena *arena);

/* A zeroed one is idle. */
struct compile_pool {
    compile_task_list tasks; /* on the heap, in the order of their turns */
    size_t sent, done, size;
    child_list children;     /* one for each slot, or NULL; on the heap */
    struct pool_slot *slots; /* what each compiler is working on */
    bool is_paused;          /* no further task is sent */
    bool keeps_children;     /* for the next queue */
    bool is_quiet;           /* the progress line shows something else */
    bool has_failed;
    struct error error;
};

struct supervisor;

/* Takes over the list, and starts up to `most` compilers. The pool must be idle. */
void compile_pool_start(struct supervisor *supervisor, compile_task_list tasks, size_t most);
/* For supervisor_poll: takes the reply of one of the pool's children. */
void compile_pool_take(struct supervisor *supervisor, struct child *child);

/* How many rows, from the batch's first, need nothing more but ksweep's own kernels. SIZE_MAX if
 * all do. */
size_t compile_pool_turns_done(const struct compile_pool *pool);
bool compile_pool_has_builtins(const struct compile_pool *pool); /* that are still to come */

/* These wait, unless a signal comes. They fail if a compiler could not be started. */
bool compile_pool_await_turns(struct supervisor *supervisor, size_t turns, struct error *error);
bool compile_pool_await_builtins(struct supervisor *supervisor, struct error *error);
bool compile_pool_await_all(struct supervisor *supervisor, struct error *error);

/* Waits until no compiler is at work or exiting, and leaves the rest of the queue for later. */
void compile_pool_pause(struct supervisor *supervisor);
void compile_pool_resume(struct supervisor *supervisor);

/* Drops what is left of the queue. Those programs stay pending. */
void compile_pool_stop(struct supervisor *supervisor);
void compile_pool_release(struct supervisor *supervisor);
