/* The functions, types and variables at the top level of a source. */
#pragma once

#include "init/parse/declaration.h"

struct function {
    const char *name; /* with its namespaces */
    struct token_range template_parameters;
    struct token_range head; /* everything before the body, with attributes */
    const struct token *own_name;
    token_range_list parameters;
    struct token_range body;
    bool is_old_style; /* a K&R definition, whose parameters have no types here */
};

struct translation_unit {
    struct token_range tokens;
    LIST(struct function) functions;
    type_list types;
    token_range_list variables; /* the statements that declare them, and enumerations */
};

/* `types` are those that the source can use without defining them. */
struct translation_unit unit_read(struct arena *arena, struct token_range tokens, type_list types);

/* Finds the kernel of that name, or the only kernel if `name` is NULL. In a language that does not
 * mark kernels, any function may be one; those that take arrays and are not static are preferred.
 */
const struct function *unit_choose(struct arena *arena, const struct translation_unit *unit,
                                   const char *name, bool are_marked, struct error *error);
