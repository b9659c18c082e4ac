/* Finds a program's private libraries: those that it reaches by a relative path. */
#pragma once

#include "job/job.h"

/* Includes the libraries that these load from their own folders. The paths start from `folder`. */
string_list libraries_find(struct arena *arena, const char *folder, const struct program *program);
