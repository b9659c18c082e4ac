/* Turns one case of a target into the jobs that measure it and check it. */
#pragma once

#include "plan/inputs/files.h"
#include "plan/target/bound_case.h"

/* The kinds after INPUT_FIRST are the choices for a second input, hardest first. They differ only
 * in the buffers that have no `init`. All of them draw other random buffers anew. */
enum input_kind {
    INPUT_FIRST,
    INPUT_HARDER,
    INPUT_HARDER_REALS, /* leaves integers alone, since they may be indices */
    INPUT_SMALL_REALS,  /* signed, for a `half` output that larger ones overflow */
    INPUT_REDRAWN,
};

/* Which of a case's inputs its jobs are made for. A zeroed draw is the input that is timed. */
struct draw {
    enum input_kind kind;
    uint64_t seed;
    bool with_sensitivity;
    size_t other_values; /* a combination of `also_check`, counted from 1; or 0 */
    bool is_spiked;      /* only a few values are as hard as `kind` says */
};

struct case_jobs {
    struct job *of[SCOPE_COUNT]; /* NULL where the case has no such task */
    struct job *sensitivity;     /* NULL unless the draw asks for it, and an input can cancel */
    /* For a combination of `also_check`: its values, and the reason if it has no jobs. */
    const char *other_values, *absence;
};

/* The folders that a job's paths point into. */
struct job_folders {
    const char *scratch; /* where setups and references leave their files */
    const char *inputs;  /* the run's copy of the experiment's folder, or NULL */
};

/* What one case's jobs are made from. */
struct job_maker {
    const struct target *target;
    struct bindings *bindings;
    const struct device_set *device_set;
    struct files *files;
    struct arena *arena; /* owns the jobs */
    struct job_folders folders;
    struct draw draw;
};

bool jobs_make(struct bound_case *bound, struct files *files, struct draw draw,
               struct job_folders folders, struct arena *arena, struct case_jobs *jobs,
               struct error *error);
