/* A shard is one part of a split run. Each shard lists every case, and measures its own. */
#pragma once

#include "results/results.h"

/* A case that every shard measures. */
struct shard_common {
    uint64_t backend, draw;
};

/* A zeroed one is the whole run. */
struct shard {
    unsigned number, count; /* from 1 */
    LIST(struct shard_common) commons;
};

enum { MAX_SHARDS = 10000 };

/* `text` is I/N, or NULL for the whole run. */
bool shard_parse(const char *text, struct shard *shard, struct error *error);

/* Call this for every case first. It chooses a few of each backend for all shards to measure. */
void shard_consider(struct shard *shard, const struct case_summary *summary, struct arena *arena);
enum shard_role shard_role_of(const struct shard *shard, const struct case_summary *summary);

/* A copy of the results in which other shards' cases rank last. Claims select from this copy, so
 * each shard confirms its own fastest case, and the merged run's fastest case is among those. */
struct results shard_view(const struct results *results, struct arena *arena);
