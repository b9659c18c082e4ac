/* Handles compile requests: turns programs into files in the scratch folder, through the cache. */
#pragma once

#include "backend/api/clash.h"
#include "base/hash.h"
#include "job/protocol.h"

/* In a run's scratch folder: a link to its copy of the experiment's folder. */
#define BUILD_COPY_LINK "inputs"

/* What a process keeps from one compile to the next. It starts zeroed. */
struct compile_state {
    struct compiler *compilers[LANGUAGE_COUNT];
    struct clashes clashes;
    LIST(uint64_t) file_hashes;
    struct hash_index file_index; /* into file_hashes, by a file's path and stamp */
};

bool compile_program(struct compile_state *state, const struct request *request,
                     struct arena *arena, struct reply *reply, struct failure *failure);
bool compile_prebuild(struct compile_state *state, const struct request *request,
                      struct arena *arena, struct reply *reply, struct failure *failure);
void compile_state_release(struct compile_state *state);
