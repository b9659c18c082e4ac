/* The folder where binaries and the outputs of setups and references wait for the workers. */
#pragma once

#include "base/error.h"

NEVER_NULL const char *scratch_temporary_folder(void); /* $TMPDIR, or /tmp */

/* A new one, by its absolute path: in $KSWEEP_SCRATCH if that is set, else in $TMPDIR or /tmp. */
const char *scratch_create(struct arena *arena, struct error *error);

/* The same, but by default in a results folder. If it is elsewhere a link there leads to it, so
 * that it can be found after a kill. */
const char *scratch_create_linked(struct arena *arena, const char *folder, struct error *error);
void scratch_remove_linked(const char *folder); /* if there is one */
