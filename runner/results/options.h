/* What the command line adds to an experiment file. A run keeps it in run.json, for `resume`. */
#pragma once

#include "base/memory.h"

/* As typed; NULL where a flag was not given. */
struct run_options {
    string_list settings; /* of --set, and of flags that are short for one */
    const char *only, *backend, *device, *shard;
};

/* The flag that gives two runs different cases or protocols, or NULL. */
const char *run_options_difference(const struct run_options *a, const struct run_options *b);
