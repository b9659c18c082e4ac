/* The options that NVRTC and nvcc share: the user's flags, the target, and the include folder. */
#pragma once

#include "backend/api/compiler.h"

/* Whether the user's flags choose the architecture. */
bool options_name_target(const struct program *program);
/* From Hopper on, this is the target that only one kind of GPU runs, such as sm_90a. Instructions
 * such as wgmma need it. */
NEVER_NULL const char *options_default_target(const struct build *build);
void options_add(const struct build *build, bool is_for_nvcc, string_list *options);
