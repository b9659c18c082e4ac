/* Tells a kernel that needs an extension which the device lacks from one with a mistake. */
#pragma once

#include "backend/opencl/api.h"

/* Makes a compile error `skipped` if it is about such an extension's types or functions. */
void extensions_explain(const struct opencl_context *context, struct arena *arena,
                        struct failure *failure);
