/* Reads a step's `args`: buffers, scalars, and the forms that are made of them. */
#pragma once

#include "plan/target/target.h"

struct argument_reader {
    const struct step *step;
    struct lookup_scope pointers; /* the step's names, with the buffers as extras */
    struct errors *errors;
};

/* Leaves out an argument with an error. `list` may be NULL. */
argument_specs arguments_read(const struct argument_reader *reader, const struct node *list);
/* Reads a buffer, with or without an offset. */
bool argument_read_pointer(const struct argument_reader *reader, const struct node *node,
                           struct argument_spec *argument, struct error *error);
