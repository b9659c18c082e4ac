/* Joins the results folders of shards into one, as if a single run had measured them. */
#pragma once

#include "results/journal.h"
#include "results/run_json.h"
#include "results/shard.h"

/* Inside a merged folder, where `submit` keeps the shards that it is made from. */
#define SHARDS_NAME "shards"
#define JOB_SCRIPT_NAME "job.sh" /* among them */

struct shard_folder {
    const char *folder;
    struct provenance provenance;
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
/* Writes an empty journal's records, and all else of its folder but the report. */
bool merge_write(struct merge *merge, string_list command, const char *folder,
                 struct journal *journal, struct error *error);
void merge_release(struct merge *merge);

/* The part of that which joins the journals and logs. */
bool merge_journals(struct merge *merge, const char *folder, struct journal *journal,
                    struct error *error);
