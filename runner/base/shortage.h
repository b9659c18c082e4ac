/* Asks the machine whether it lacks what compilers and drivers need. They fail for it in words of
 * their own, which cannot be told from a mistake in a source. Each check fails with the cause. */
#pragma once

#include "base/error.h"

/* This process's limits on memory and descriptors, which its children inherit. */
bool shortage_check_limits(struct error *error);
/* That a few MiB can be written in the folder and, if it `holds_code`, loaded from there. */
bool shortage_check_folder(const char *folder, bool holds_code, struct error *error);
