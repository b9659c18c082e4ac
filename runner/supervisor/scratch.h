/* The folder where binaries and the outputs of setups and references wait for the workers. */
#pragma once

#include "base/error.h"

NEVER_NULL const char *scratch_temporary_folder(void); /* $TMPDIR, or /tmp */

/* Creates a scratch folder and returns its absolute path. It is in $KSWEEP_SCRATCH if that is set,
 * else in the results folder `linked`, else in the temporary folder. If it is not in `linked`, a
 * link there leads to it, so that it can be found after a kill. `linked` may be NULL. */
const char *scratch_create(struct arena *arena, const char *linked, struct error *error);
void scratch_remove_linked(const char *folder); /* if there is one */
