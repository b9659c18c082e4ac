/* Compiles the programs of a batch in a pool of processes. They are processes because NVRTC gains
 * little from threads, and so that a compiler that crashes or hangs costs only one program. */
#pragma once

#include "supervisor/supervisor.h"

/* Compiles each distinct program that has no result yet. The results become prerequisites. */
bool compile_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error);
/* The two halves of compile_batch. Between them, ksweep's own kernels may still be compiling, so
 * only jobs that do not need those can run. A second compile_finish does nothing. */
bool compile_begin(struct supervisor *supervisor, const struct batch *batch, struct error *error);
void compile_finish(struct supervisor *supervisor);
/* The time spent compiling the job's programs, and building them for its block sizes. */
double compile_spent_ms(struct supervisor *supervisor, const struct job *job);
