/* Finds a CUDA Toolkit at run time. It need not be the one that ksweep was built with. */
#pragma once

#include "job/measurement.h"

/* The folder that has include/cuda.h, or NULL. */
const char *toolkit_folder(struct arena *arena);
/* Such as 12040 for CUDA 12.4; 0 without a toolkit. */
int toolkit_version(void);
/* A program such as "nvcc", from the toolkit or else from the path. NULL if there is none. */
const char *toolkit_program(struct arena *arena, const char *name);

enum toolkit_library { TOOLKIT_NVRTC, TOOLKIT_CUPTI, TOOLKIT_PROFILER };

/* Like dynlib_load. It prefers the toolkit's version of the library. */
bool toolkit_load(enum toolkit_library library, string_list names, void *functions);
