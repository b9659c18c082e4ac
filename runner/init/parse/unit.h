/* What a source declares outside its functions' bodies. */
#pragma once

#include "init/parse/declaration.h"

struct function {
    const char *name; /* with its namespaces */
    struct phrase template_parameters;
    struct phrase head; /* all before the body, attributes too */
    const struct token *own_name;
    phrase_list parameters;
    struct phrase body;
};

struct outline {
    struct phrase tokens;
    LIST(struct function) functions;
    type_list types;
    phrase_list variables; /* the statements that declare them, and enumerations */
};

struct outline outline_read(struct arena *arena, struct phrase tokens);

/* The kernel of that name, or without a name the only one. Where kernels are not `marked` as such,
 * any function may be one, and the likely ones are those that take arrays and are not static. */
const struct function *outline_choose(struct arena *arena, const struct outline *outline,
                                      const char *name, bool are_marked, struct error *error);
