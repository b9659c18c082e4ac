/* Detects that a fault was a stack overflow. */
#pragma once

#include <stddef.h>

/* Records the bounds of the calling thread's stack, and gives its signal handlers their own. */
void stack_watch(void);
/* The stack's size if it overflowed, or else 0. `context` is a signal handler's third argument. */
size_t stack_exhausted_bytes(const void *context);
