/* Where the CUDA Toolkit's parts are on this machine, which need not be the one that built ksweep.
 */
#pragma once

#include "base/memory.h"

const char *toolkit_folder(struct arena *arena); /* or NULL */
const char *toolkit_nvcc(struct arena *arena);   /* or NULL */
/* The files to try for a library such as "libnvrtc", in order. */
string_list toolkit_library(struct arena *arena, const char *name);
