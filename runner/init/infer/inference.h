/* From a source to the makings of an experiment. */
#pragma once

#include "init/infer/trace.h"
#include "job/job.h"

/* A line of `params` or `defines`. */
struct draft_entry {
    const char *name, *value, *comment;
};

typedef LIST(struct draft_entry) draft_entry_list;

struct inference {
    struct trace trace;
    enum backend_id backend;
    string_list template_arguments; /* names */
    string_list missing_headers;
    draft_entry_list other_names; /* templates' types, and scalars that are no integers */

    unsigned dimensions;             /* of the launch; 0 if the kernel never asks where it is */
    const char *block_cause;         /* why the block is not swept, or NULL */
    struct polynomial largest_block; /* from __launch_bounds__ */
    bool grid_is_guarded;
    double values[MAX_UNKNOWNS]; /* chosen for the unknowns; NaN where none can be */
    bool is_size[MAX_UNKNOWNS];
};

struct init_request {
    const char *source, *kernel; /* the kernel may be NULL */
    string_list flags;
};

/* signature.c: chooses the kernel, and checks that an experiment can give it its arguments. */
bool infer_signature(struct arena *arena, const struct init_request *request,
                     struct inference *inference, struct error *error);
/* geometry.c: traces the kernel until the block and the grid are settled. */
void infer_geometry(struct inference *inference);
/* sizes.c: chooses values at which a run is short, and yet long enough to be timed. */
void infer_sizes(struct inference *inference);
/* Its elements. Not known if the source does not show them. */
struct polynomial infer_count(const struct array *array);
