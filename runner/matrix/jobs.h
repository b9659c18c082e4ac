/* From a point in a family to the jobs that measure and check that case. */
#pragma once

#include "matrix/family.h"
#include "matrix/files.h"

/* By scope; NULL where the case has no setup or no reference. */
struct case_jobs {
    struct job *of[SCOPE_COUNT];
};

struct job_maker {
    struct family *family;
    struct files *files;
    const char *scratch; /* the folder where setups and references leave their files */
    struct arena *arena; /* owns the jobs */
};

bool jobs_make(const struct job_maker *maker, struct case_jobs *jobs, struct error *error);

/* The parts of that. */
bool jobs_make_buffer(const struct job_maker *maker, const struct buffer_recipe *recipe,
                      struct buffer *buffer, struct error *error);
/* Adds the task's operations and programs. The job must have all of the family's buffers. */
bool jobs_add_steps(const struct job_maker *maker, enum scope scope, struct job *job,
                    struct error *error);
bool jobs_make_operation(const struct job_maker *maker, const struct step *step,
                         const struct job *job, struct operation *operation, struct error *error);
bool jobs_make_region(struct point *point, const struct step *step, const struct job *job,
                      struct operation *operation, struct error *error);
/* For the job's last operation. */
struct program *jobs_make_program(const struct job_maker *maker, const struct step *step,
                                  const struct job *job, struct error *error);
