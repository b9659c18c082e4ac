/* Reads NumPy's .npy files, versions 1 to 3: a Python dict in text, and then the elements. */
#pragma once

#include "base/dtype.h"
#include "base/file.h"

enum { NPY_MAX_DIMENSIONS = 64 };

struct npy_header {
    char type[4]; /* without its byte order, such as "f4" */
    size_t element_size, count;
    size_t offset; /* of the first element */
    bool is_big_endian, is_fortran_order;
    size_t rank, shape[NPY_MAX_DIMENSIONS];
};

bool npy_has_magic(struct file_view file);
/* Fails unless the file is exactly one array of plain numbers. The message calls the file "it". */
bool npy_read_header(struct file_view file, struct npy_header *header, struct error *error);
/* Finds the element type for a code such as "f4". Fails for "V1", which may be either fp8. */
bool npy_element_type(const char *code, enum dtype *type);
/* Whether a buffer of that type can take the elements of a file with that code. */
bool npy_holds(const char *code, enum dtype type);
/* Makes the view's elements little-endian and in C order, as numpy.ravel lists them. Their offset
 * stays. Where they are not so already, the view becomes one of a copy in memory. */
bool npy_arrange(struct file_view *view, struct error *error);
