/* Finds a function's parameters in preprocessed C. Their types are left to the compiler. */
#pragma once

#include "base/memory.h"

struct declared_parameter {
    const char *name;
    const char *declaration; /* of a variable that can hold its value */
};

typedef LIST(struct declared_parameter) declared_parameter_list;

/* False unless the text defines the function. */
bool prototype_find(struct arena *arena, const char *text, const char *function,
                    declared_parameter_list *parameters);
/* Whether the text declares the parameters after the list of their names, as C did before 1989. */
bool prototype_is_old_style(const char *text, const char *function);
