/* Compares one output with its expected values on the host, and says what is wrong with it. */
#pragma once

#include "worker/device/execution.h"

bool output_compare(struct execution *exec, struct device_buffer *buffer, double *max_error,
                    struct failure *failure);
/* Fails if an output of bools has a written element that is neither 0 nor 1. */
bool output_check_bools(struct device_buffer *buffer, struct failure *failure);

struct element_text {
    char text[32];
};

struct element_text element_text(enum dtype type, const void *elements, size_t index);
