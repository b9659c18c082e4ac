/* Finds the programs that a batch needs, and has the pool compile them. */
#pragma once

#include "supervisor/supervisor.h"

/* Compiles each distinct program that has no result yet. The results become prerequisites. */
bool compile_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error);
/* The same, but may leave the pool at work; compile_pool_stop ends that. `leaves_gpus_alone` says
 * whether that work is sure not to use a GPU. */
bool compile_begin(struct supervisor *supervisor, const struct batch *batch,
                   bool *leaves_gpus_alone, struct error *error);

/* The time spent compiling the job's programs, and building them for its block sizes. */
double compile_spent_ms(struct supervisor *supervisor, const struct job *job);
