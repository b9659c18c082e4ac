/* A buffer's initial elements, the same on every backend and machine. */
#pragma once

#include "base/file.h"
#include "job/job.h"

/* Whether the type holds the value. The words nan and inf become those numbers. */
bool value_to_element(enum element_type type, struct value *value);
/* The bytes of an element with that value, which the type must hold. */
uint64_t element_bits(enum element_type type, struct value value);
bool formula_element(const struct buffer *buffer, size_t index, uint64_t *bits,
                     struct error *error);

bool content_generate(const struct buffer *buffer, void *elements, struct error *error);
/* Maps a file that holds the buffer's elements. Release the view even if this fails. */
bool data_file_open(const struct data_file *file, const struct buffer *buffer,
                    struct file_view *view, struct error *error);
