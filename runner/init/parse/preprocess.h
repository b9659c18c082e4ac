/* Puts a source through the C compiler's preprocessor, which runs none of its code. The system's
 * and the vendors' headers are left out, so none has to be installed. */
#pragma once

#include "init/parse/token.h"

struct macro {
    const char *name, *value;
    bool is_type;
    bool is_tested; /* by an #if */
};

struct preprocessed {
    struct token_range tokens;
    /* Macros that a flag, or the source under #ifndef, defines as numbers or as types of numbers.
     * They are not expanded. */
    LIST(struct macro) defaults;
    string_list missing; /* headers in quotes that were not found */
};

/* With `unwraps`, the source is the OpenCL code in the file's raw strings. */
bool preprocess(struct arena *arena, const char *path, string_list flags, bool unwraps,
                struct preprocessed *result, struct error *error);
