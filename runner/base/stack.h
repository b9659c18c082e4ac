/* Telling that a fault came of a thread's stack running out. */
#pragma once

#include <stddef.h>

/* Notes the bounds of the calling thread's stack, and gives its signal handlers another. */
void stack_watch(void);
/* For a signal handler, with its third argument: the stack's size if it has run out, or else 0. */
size_t stack_exhausted_bytes(const void *context);
