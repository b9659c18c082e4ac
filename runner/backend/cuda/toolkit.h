/* Finds the CUDA Toolkit at run time, since ksweep may have been built on another machine. */
#pragma once

#include "base/memory.h"

const char *toolkit_folder(struct arena *arena); /* or NULL */
const char *toolkit_nvcc(struct arena *arena);   /* or NULL */
/* The files to try for a library such as "libnvrtc", in order. */
string_list toolkit_library(struct arena *arena, const char *name);
