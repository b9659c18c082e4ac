/* Numbers as they are typed: 1e6, 1_000_000, 0x100, 64KiB, 0.5. Private to expr/. */
#pragma once

#include "expr/expr.h"

/* Reads the number at *text, and moves past it. */
bool number_scan(const char **text, struct location at, struct value *value, struct error *error);
