/* For `plan --compile`: finds what a run would say of each case before any launch. It needs no
 * device and no journal. */
#pragma once

#include "supervisor/supervisor.h"

/* Compiles the programs of every case. Prints the log of each that fails on standard error. */
bool preview_compile(struct supervisor *supervisor, struct error *error);
/* Gives a compiled case its status and reason, and the metrics of its first kernel. */
bool preview_case(struct supervisor *supervisor, size_t row, struct arena *arena,
                  struct measurement *preview, struct error *error);
