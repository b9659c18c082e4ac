/* Where a Python source runs. Its `arrays` decide that, unless its kernel is Triton's. */
#pragma once

#include "plan/target/target.h"

/* How well a source suits a backend. In a list of sources, the backend takes the highest. */
enum source_rank { RANK_NONE, RANK_SHARED, RANK_OWN };

bool path_is_python(const char *path);
/* `path` is the section's source, and starts from `folder`. */
enum source_rank python_rank(const char *folder, const struct node *section, const char *path,
                             enum backend_id backend);
bool python_is_triton(const char *folder, const struct node *section, const char *path);

/* Whether the entry is `arrays: cupy`. */
bool python_entry_is_cupy(const struct entry *entry);
/* For an error that finds no source for a GPU: adds a hint if the source is Python. Is false. */
bool python_hint_arrays(const struct node *section, struct error *error);

/* Whether the step is a function whose arrays do their work on the step's stream. */
bool python_takes_stream(const struct step *step);
/* Whether the case itself has such a step. */
bool python_drives_device(const struct target *target);
