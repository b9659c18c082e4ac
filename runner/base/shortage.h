/* Checks that the machine has the memory, descriptors and disk space that compilers and drivers
 * need. Their own messages for a shortage look like mistakes in a source. Each check fails with the
 * cause. */
#pragma once

#include "base/error.h"

/* Checks this process's limits on memory and descriptors, which its children inherit. */
bool shortage_check_limits(struct error *error);
/* Checks that a few MiB can be written in the folder and, if it `holds_code`, loaded from there. */
bool shortage_check_folder(const char *folder, bool holds_code, struct error *error);
