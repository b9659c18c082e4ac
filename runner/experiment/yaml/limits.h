/* What an experiment file may hold. docs/experiment-file.md states these. */
#pragma once

enum {
    LARGEST_FILE_MIB = 1,
    DEEPEST_NESTING = 64,
    MOST_ALIASED_MIB = 1,   /* that aliases add */
    MOST_INHERITED_MIB = 4, /* with every variant and step written out in full */
    MOST_VARIANTS = 1000,
    MOST_NAMES = 10000, /* under params and defines, in all variants together */
    MOST_BUFFERS = 1000,
    LONGEST_CHAIN = 2000, /* levels of an expression, with those of the names that it needs */
};
