/* Reads declarations of parameters and variables, in the detail that an experiment needs. */
#pragma once

#include "base/dtype.h"
#include "init/parse/token.h"

enum { MAX_DIMENSIONS = 8 };

struct type {
    const char *element; /* the name of a dtype; NULL for any other type */
    size_t lanes;        /* elements in one value: 4 for float4, or for a struct of four floats */
    unsigned pointers;
    bool is_struct;
    struct token_range members; /* of a plain struct: what is between its braces */
    const char *alias; /* the macro or template's parameter that stands for the element, or NULL */
};

struct named_type {
    const char *name;
    struct type type;
};

typedef LIST(struct named_type) type_list;

struct declaration {
    struct token_range whole; /* set only by declaration_read */
    struct token_range specifiers, initializer;
    const struct token *name; /* NULL if it has none */
    struct type type;
    bool is_const, is_reference;
    struct token_range dimensions[MAX_DIMENSIONS]; /* `(*a)[n]` has two, the first empty */
    size_t dimension_count;
    /* For a member of a kernel's struct parameter: how the code names it, as in `p.n`, and how many
     * structs start and end with it. */
    struct token_range path;
    unsigned opens, closes;
};

typedef LIST(struct declaration) declaration_list;

/* Adds a macro or a template's parameter that stands for the type `name`. */
void types_add_alias(struct arena *arena, type_list *types, const char *alias, const char *name);

bool declaration_starts(const type_list *types, struct token_range tokens);
/* Reads one parameter, or the type of a cast. */
struct declaration declaration_read(const type_list *types, struct token_range tokens);
/* Reads a statement such as `int i = 0, *p`, without its semicolon. */
declaration_list declarations_read(struct arena *arena, const type_list *types,
                                   struct token_range tokens);
/* Adds the type names of a typedef, a `using` or a struct. False for any other statement. */
bool declaration_add_types(struct arena *arena, type_list *types, struct token_range tokens);

/* Whether a parameter takes a buffer: a pointer, an array, or a reference that is not const. */
bool declaration_is_array(const struct declaration *declaration);

size_t type_element_size(const struct type *type);
bool type_is_integer(const struct type *type);
