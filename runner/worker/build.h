/* A compiler process: turns programs into files in the scratch folder, through the cache. */
#pragma once

#include "backend/clash.h"
#include "worker/protocol.h"

/* A zeroed one is ready. */
struct builder {
    struct compiler *compilers[BACKEND_COUNT];
    struct clashes clashes;
};

bool builder_build(struct builder *builder, const struct request *request, struct arena *arena,
                   struct reply *reply, struct failure *failure);
bool builder_prebuild(struct builder *builder, const struct request *request, struct arena *arena,
                      struct reply *reply, struct failure *failure);
void builder_release(struct builder *builder);
