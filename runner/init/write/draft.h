/* Writes an inference as an experiment file, with a comment on each value that is a guess. */
#pragma once

#include "init/infer/inference.h"

/* Stands for a value that could not be inferred. No expression accepts it. */
#define UNFILLED "???"

struct draft {
    const char *text;
    bool has_unfilled;
};

/* The request's paths start from the experiment file's folder. */
struct draft draft_write(const struct inference *inference, const struct init_request *request);
