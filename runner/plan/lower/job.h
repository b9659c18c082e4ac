/* From a point in a family to the jobs that measure and check that case. */
#pragma once

#include "plan/inputs/files.h"
#include "plan/target/target.h"

/* After the first come the choices for a second input, hardest first. They differ only in the
 * buffers that have no `init`; all draw any other random values anew. */
enum input_kind {
    INPUT_FIRST,
    INPUT_HARDER,
    INPUT_HARDER_REALS, /* since integers may be indices */
    INPUT_SMALL_REALS,  /* signed, for a `half` output that larger ones overflow */
    INPUT_REDRAWN,
};

/* Which of a case's inputs its jobs are made for. A zeroed one is the input that it is timed on. */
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
    /* For a combination of `also_check`: its values, and why it has no jobs if it has none. */
    const char *other_values, *absence;
};

struct job_maker {
    struct target *target;
    struct files *files;
    const char *scratch; /* the folder where setups and references leave their files */
    struct arena *arena; /* owns the jobs */
    struct draw draw;
};

bool jobs_make(const struct job_maker *maker, struct case_jobs *jobs, struct error *error);

/* The parts of that. */
bool jobs_make_buffer(const struct job_maker *maker, const struct buffer_spec *spec,
                      struct buffer *buffer, struct error *error);
/* Give the family's buffers the draw's values: the first before the setup, and the second after. */
void jobs_redraw(const struct job_maker *maker, struct buffer *buffers);
void jobs_harden(const struct job_maker *maker, struct buffer *buffers);
/* Adds the task's operations and programs. The job must have all of the family's buffers. */
bool jobs_add_steps(const struct job_maker *maker, enum scope scope, struct job *job,
                    struct error *error);
bool jobs_make_operation(const struct job_maker *maker, const struct step *step,
                         const struct job *job, struct operation *operation, struct error *error);
bool jobs_make_region(struct bindings *bindings, const struct step *step, const struct job *job,
                      struct operation *operation, struct error *error);
/* For the job's last operation. */
struct program *jobs_make_program(const struct job_maker *maker, const struct step *step,
                                  const struct job *job, struct error *error);
