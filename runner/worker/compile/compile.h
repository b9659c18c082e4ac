/* A compiler process: turns programs into files in the scratch folder, through the cache. */
#pragma once

#include "backend/api/clash.h"
#include "job/protocol.h"
#include "worker/compile/file_hashes.h"

/* In a run's scratch folder: a link to its copy of the experiment's folder. */
#define BUILD_COPY_LINK "inputs"

/* A zeroed one is ready. */
struct compile_state {
    struct compiler *compilers[BACKEND_COUNT];
    struct clashes clashes;
    struct file_hashes hashes;
};

bool compile_program(struct compile_state *state, const struct request *request,
                     struct arena *arena, struct reply *reply, struct failure *failure);
bool compile_prebuild(struct compile_state *state, const struct request *request,
                      struct arena *arena, struct reply *reply, struct failure *failure);
void compile_state_release(struct compile_state *state);
