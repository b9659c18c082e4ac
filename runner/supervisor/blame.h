/* Telling the machine's trouble from a case's fault. Private to supervisor/. */
#pragma once

#include "supervisor/supervisor.h"

/* Makes a failure `pending`, with the cause in its reason, if the machine is short of something
 * that the failed work needs. */
void blame_machine(const struct supervisor *supervisor, struct child *child);
