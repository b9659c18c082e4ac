/* The limits on an experiment file. docs/experiment-file.md states them. */
#pragma once

enum {
    MAX_FILE_MIB = 1,
    MAX_NESTING = 64,
    MAX_ALIASED_MIB = 1,   /* that aliases add */
    MAX_INHERITED_MIB = 4, /* with every variant and step written out in full */
    MAX_VARIANTS = 1000,
    MAX_NAMES = 10000, /* under params and defines, in all variants together */
    MAX_BUFFERS = 1000,
    MAX_EXPRESSION_DEPTH = 2000, /* with the levels of the names that it needs */
};
