/* Generates a buffer's initial elements, which are the same on every backend and machine. */
#pragma once

#include "base/file.h"
#include "job/job.h"
#include "job/scalar.h"

/* Writes the one element that the buffer's formula gives at that index. */
bool formula_element(const struct buffer *buffer, size_t index, void *element, struct error *error);

bool init_generate(const struct buffer *buffer, void *elements, struct error *error);
/* Whether the buffer holds random reals that may be negative, so that a sum can be near 0. */
bool init_can_cancel(const struct buffer *buffer);
/* The first element from `start` on that is neither 0 nor 1, or `count`. */
size_t bools_find_other(const unsigned char *elements, size_t start, size_t count);
/* Maps a file that holds the buffer's elements. Release the view even if this fails. */
bool data_file_open(const struct data_file *file, const struct buffer *buffer,
                    struct file_view *view, struct error *error);
