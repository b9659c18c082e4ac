/* Vendors' libraries, loaded at run time so that one binary starts on any machine.
 *
 * Each library lists its functions once, in a macro that takes another: DYNLIB_MEMBER makes the
 * list a struct of pointers, and DYNLIB_NAME the table that fills it. */
#pragma once

#include "job/measurement.h"

#define DYNLIB_MEMBER(function) __typeof__(function) *(function);
/* In two steps, so that a header's cuMemAlloc has become cuMemAlloc_v2 before it is a string. */
#define DYNLIB_NAME(function) DYNLIB_STRING(function),
#define DYNLIB_STRING(function) #function
/* Before a name: its pointer is NULL if the library lacks it. */
#define DYNLIB_OPTIONAL "?"

/* Opens the first of `files` that is there, for the life of the process, and stores a pointer for
 * each of `names` in the struct `functions`. Fails with `skipped`. */
bool dynlib_load(string_list files, string_list names, void *functions, struct failure *failure);
