/* One of the parts that a run is split into. Each lists every case, and measures its own. */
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

/* Show it every case first: it chooses a few of each backend for all shards to measure. */
void shard_consider(struct shard *shard, const struct case_summary *summary, struct arena *arena);
enum shard_role shard_role_of(const struct shard *shard, const struct case_summary *summary);

/* The results as a shard's claims must see them to pick. Other shards' cases stand in as slower
 * than any, so the fastest of a merged run has been picked, and measured afresh, in its own shard.
 */
struct results shard_view(const struct results *results, struct arena *arena);
