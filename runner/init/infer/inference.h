/* Infers what an experiment needs from a kernel's source: its arguments, launch and sizes. */
#pragma once

#include "init/infer/trace.h"
#include "job/job.h"

/* A line of `params`, `defines`, `buffers` or `launch`. The comment may be NULL. */
struct draft_entry {
    const char *name, *value, *comment;
};

typedef LIST(struct draft_entry) draft_entry_list;

struct inference {
    struct trace trace;
    enum backend_id backend;
    bool is_in_raw_strings;         /* the kernel is OpenCL, inside a C++ source */
    string_list template_arguments; /* names */
    string_list missing_headers;
    draft_entry_list other_names; /* a template's types, and scalars that are not integers */

    unsigned dimensions;         /* of the launch; 0 if the kernel reads no thread index */
    const char *block_cause;     /* why the block is not swept, or NULL */
    struct polynomial min_block; /* from cooperative groups */
    struct polynomial max_block; /* from __launch_bounds__ */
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
/* sizes.c: chooses sizes at which a run is short, but long enough to be timed. */
void infer_sizes(struct inference *inference);
/* The array's number of elements. It is not known if the source does not show it. */
struct polynomial infer_count(const struct array *array);
