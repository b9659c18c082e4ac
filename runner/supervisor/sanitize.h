/* Runs cases under their backend's sanitizers, each in a worker of its own. Only a sanitizer's
 * finding fails a case. Any other failure may be the sanitizer's fault, and becomes a note. */
#pragma once

#include "supervisor/supervisor.h"

bool sanitize_batch(struct supervisor *supervisor, const struct batch *batch, struct error *error);
