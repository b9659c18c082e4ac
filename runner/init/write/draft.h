/* A guess in the words of an experiment file, with comments on what was guessed. */
#pragma once

#include "init/infer/inference.h"

/* Stands for a value that could not be guessed. No expression takes it. */
#define UNFILLED "???"

struct draft {
    const char *notes; /* lines of comment */
    const char *source, *kernel;
    const char *sections;       /* lines, from flags to problem */
    const char *prototype;      /* the parameters of a reference in C */
    const char *reference_args; /* its key, after a comma; empty if the kernel's will do */
    const char *bytes;
};

/* The request's paths start from the experiment file's folder. */
struct draft draft_write(const struct inference *inference, const struct init_request *request);
