/* Telling the machine's trouble from a case's fault. Private to supervisor/. */
#pragma once

#include "supervisor/supervisor.h"

/* Makes a failure `pending`, with the cause in its reason, if the machine is short of something
 * that the failed work needs. */
void reply_vet(const struct supervisor *supervisor, struct child *child);

/* Postpones the cases whose programs or helpers the machine's trouble left pending, and takes them
 * out of the batch. One program that exhausts the memory then does not hold up the sweep. */
bool batch_postpone_blocked(struct supervisor *supervisor, struct batch *batch,
                            struct error *error);
