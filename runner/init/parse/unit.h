/* What a source declares outside its functions' bodies. */
#pragma once

#include "init/parse/declaration.h"

struct function {
    const char *name; /* with its namespaces */
    struct token_range template_parameters;
    struct token_range head; /* all before the body, attributes too */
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

struct translation_unit unit_read(struct arena *arena, struct token_range tokens);

/* The kernel of that name, or without a name the only one. Where kernels are not `marked` as such,
 * any function may be one, and the likely ones are those that take arrays and are not static. */
const struct function *unit_choose(struct arena *arena, const struct translation_unit *unit,
                                   const char *name, bool are_marked, struct error *error);
