/* The threads that run a CPU kernel, each pinned to a core. */
#pragma once

#include <fenv.h>

#include "job/job.h"
#include "job/measurement.h"

/* A library's OpenMP runtime; all NULL if it uses none. GCC's and LLVM's both have these. */
struct openmp {
    void (*parallel)(void (*body)(void *), void *argument, unsigned threads, unsigned flags);
    void (*set_num_threads)(int);
    void (*set_dynamic)(int);
    int (*get_thread_num)(void);
    int (*pause)(int kind); /* NULL in an old runtime */
};

struct openmp openmp_of(void *library);

/* Lets the calling thread run on the first `count` cores. */
bool team_allow(index_list cores, size_t count);
/* Also gives every thread the floating-point environment. */
bool team_form(const struct openmp *openmp, index_list cores, struct team team,
               const fenv_t *environment, struct failure *failure);
/* Threads fall asleep between samples, and waking them is no part of the kernel. */
void team_wake(const struct openmp *openmp, size_t threads);
/* Fills the stack below the caller's frame; and that of each of the team's threads. */
void stack_poison(uint32_t word);
void team_poison_stacks(const struct openmp *openmp, size_t threads, uint32_t word);
/* Ends the threads, which would otherwise spin for a while yet, and leaves `openmp` all NULL. */
void team_stop(struct openmp *openmp);
