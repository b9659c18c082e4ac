/* Keeps the outputs of setups and references between runs, in the compile cache's folder. It is
 * only a shortcut, so nothing here fails. */
#pragma once

#include "supervisor/prerequisites.h"

/* A key that covers everything that the job's outputs depend on, once its programs are compiled.
 * It is 0 if they may depend on something that ksweep cannot see. */
uint64_t reference_cache_key(const struct supervisor *supervisor, const struct job *job);

/* Puts the outputs where the job would leave them, and gives its result. */
bool reference_cache_fetch(uint64_t key, const struct job *job, struct prerequisite *result);
/* Returns whether the outputs were worth keeping. */
bool reference_cache_store(uint64_t key, const struct job *job, struct prerequisite result);
