/* Evaluates what a step compiles. */
#pragma once

#include "plan/lower/job.h"

/* The step's operation must be the job's last. */
struct program *jobs_make_program(const struct job_maker *maker, const struct step *step,
                                  const struct job *job, struct error *error);

/* Sets the program's `flags` and `libs`. After an error, they hold what could be filled. */
bool program_fill_flags(struct arena *arena, const struct step *step, struct bindings *bindings,
                        struct program *program, struct error *error);
bool program_fill_defines(const struct job_maker *maker, const struct step *step,
                          struct program *program, struct error *error);
/* Sets the program's language, `source` and `joined`. */
bool program_fill_paths(struct arena *arena, const struct step *step, struct bindings *bindings,
                        struct program *program, struct error *error);
