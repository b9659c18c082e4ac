/* Joins the results folders of shards into one, as if a single run had measured them. */
#pragma once

#include "results/journal.h"
#include "results/run_json.h"
#include "results/shard.h"

struct shard_folder {
    const char *folder;
    struct run_json run;
    struct shard shard;
};

/* A zeroed one can be released. */
struct merge {
    struct arena arena;
    LIST(struct shard_folder) parts; /* by shard number */
    string_list warnings;
};

/* Fails unless the folders are different shards of one experiment. Some may be missing. */
bool merge_init(struct merge *merge, string_list folders, struct error *error);
/* Fills the empty journal, and writes the rest of its folder except the report. */
bool merge_write(struct merge *merge, string_list command, const char *folder,
                 struct journal *journal, struct error *error);
void merge_release(struct merge *merge);
