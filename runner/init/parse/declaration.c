#include "init/parse/declaration.h"

#include <stdlib.h>
#include <string.h>

#define QUALIFIERS                                                                                 \
    "const constexpr volatile static extern register inline typedef typename struct class union "  \
    "enum restrict __restrict __restrict__ __shared__ __constant__ __device__ __managed__ "        \
    "__grid_constant__ __global global __local local __constant constant __private private "       \
    "_Atomic __read_only read_only __write_only write_only"
#define ATTRIBUTES "__attribute__ __align__ alignas _Alignas __declspec"
#define INTEGER_WORDS "unsigned signed char short int long"

static bool built_in_type(const char *name, struct type *type) {
    static const struct {
        const char *name, *element;
    } others[] = {{"__half", "half"},          {"_Float16", "half"},  {"__nv_bfloat16", "bfloat16"},
                  {"nv_bfloat16", "bfloat16"}, {"_Bool", "bool"},     {"ssize_t", "long"},
                  {"longlong", "long"},        {"ulonglong", "ulong"}};
    enum dtype element;
    name += string_starts(name, "atomic_") ? strlen("atomic_") : 0;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        name = string_equal(name, others[i].name) ? others[i].element : name;
    if (!dtype_named(name, &element))
        return false;
    name = element == TYPE_INT32 ? "int" : element == TYPE_UINT32 ? "uint" : dtypes[element].name;
    *type = (struct type){name, .lanes = 1};
    return true;
}

/* Reads a vector type, such as float4. Try this first: OpenCL's int8 and float16 are vectors. */
static bool vector_type(const char *name, struct type *type) {
    static const char *const widths[] = {"2", "3", "4", "8", "16"};
    char element[32];
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        if (!string_ends(name, widths[i]))
            continue;
        snprintf(element, sizeof element, "%.*s", (int)(strlen(name) - strlen(widths[i])), name);
        if (built_in_type(element, type)) {
            type->lanes = strtoul(widths[i], NULL, 10);
            return true;
        }
    }
    bool is_complex = string_starts(name, "cu") && string_ends(name, "Complex");
    if (is_complex)
        *type = (struct type){strstr(name, "Double") ? "double" : "float", .lanes = 2};
    return is_complex;
}

static bool find_type(const type_list *types, const char *name, struct type *type) {
    for (size_t i = types->count; i--;)
        if (string_equal(types->items[i].name, name)) {
            *type = types->items[i].type;
            return true;
        }
    return vector_type(name, type) || built_in_type(name, type);
}

void types_add_alias(struct arena *arena, type_list *types, const char *alias, const char *name) {
    struct type type = {0};
    built_in_type(name, &type);
    type.alias = alias;
    LIST_ADD(arena, *types, (struct named_type){alias, type});
}

static struct type integer_type(struct token_range words) {
    bool is_unsigned = tokens_has(words, "unsigned");
    const char *name = tokens_has(words, "char")    ? "uint8"
                       : tokens_has(words, "short") ? "uint16"
                       : tokens_has(words, "long")  ? "uint64"
                                                    : "uint";
    return (struct type){is_unsigned ? name : name + 1, .lanes = 1};
}

/* Reads qualifiers and one type, and returns where the declarator starts. */
static const struct token *read_specifiers(const type_list *types, struct token_range tokens,
                                           struct type *type) {
    const struct token *token = tokens.start;
    bool has_type = false;
    for (; token < tokens.end; token = token_next(token)) {
        if (token_is(token, ATTRIBUTES) && token + 1 < tokens.end) {
            token++;
        } else if (token_is(token, INTEGER_WORDS)) {
            *type = integer_type(tokens_before(tokens, token + 1));
            has_type = true;
        } else if (token_is(token, "_Complex")) {
            type->lanes = 2;
        } else if (token_is(token, "<") && token->closer) {
            *type = (struct type){0};
            if (string_equal(token[-1].text, "complex") && find_type(types, token[1].text, type))
                type->lanes = 2;
        } else if (token_is(token, QUALIFIERS " ::") || token_is(token + 1, "::")) {
            continue;
        } else if (token_is_name(token) && !has_type) {
            find_type(types, token->text, type);
            has_type = true;
        } else {
            break;
        }
    }
    return token < tokens.end ? token : tokens.end;
}

static void read_declarator(struct token_range tokens, struct declaration *declaration) {
    const struct token *equals = tokens_find(tokens, "=");
    declaration->initializer = tokens_after(tokens, equals);
    for (const struct token *token = tokens.start; token < equals; token = token_next(token)) {
        if (token_is(token, ATTRIBUTES)) {
            token += token + 1 < equals;
        } else if (token_is(token, "(") && token_is(token + 1, "*")) {
            declaration->name = token_is_name(token->closer - 1) ? token->closer - 1 : NULL;
            declaration->dimension_count = 1;
            if (!token_is(token_next(token), "["))
                declaration->type.element = NULL;
        } else if (token_is(token, "[") && declaration->dimension_count < MAX_DIMENSIONS) {
            struct token_range size = token_inside(token);
            while (token_is(size.start, QUALIFIERS))
                size.start++;
            declaration->dimensions[declaration->dimension_count++] = size;
        } else if (token_is(token, "{")) {
            declaration->initializer = token_inside(token);
        } else if (token_is_name(token) && !token_is(token, QUALIFIERS)) {
            declaration->name = token;
        }
        declaration->type.pointers += token_is(token, "*");
        declaration->is_reference |= token_is(token, "&");
    }
}

bool declaration_starts(const type_list *types, struct token_range tokens) {
    const struct token *first = tokens.start;
    struct type type;
    while (first + 2 < tokens.end && token_is(first + 1, "::"))
        first += 2;
    if (first >= tokens.end || !token_is_name(first) || token_is(first + 1, "( . [ ="))
        return false;
    const struct token *second = token_is(first + 1, "<") ? token_next(first + 1) : first + 1;
    return token_is(first, QUALIFIERS " " INTEGER_WORDS " auto void") ||
           find_type(types, first->text, &type) ||
           (second < tokens.end && token_is_name(second) && !token_is(second - 1, "<"));
}

struct declaration declaration_read(const type_list *types, struct token_range tokens) {
    struct declaration declaration = {.whole = tokens};
    const struct token *declarator = read_specifiers(types, tokens, &declaration.type);
    declaration.specifiers = tokens_before(tokens, declarator);
    declaration.is_const = tokens_has(declaration.specifiers, "const __constant constant");
    read_declarator((struct token_range){declarator, tokens.end}, &declaration);
    return declaration;
}

declaration_list declarations_read(struct arena *arena, const type_list *types,
                                   struct token_range tokens) {
    declaration_list list = {0};
    struct declaration common = {0};
    const struct token *first = read_specifiers(types, tokens, &common.type);
    common.specifiers = tokens_before(tokens, first);
    token_range_list declarators =
        tokens_split(arena, (struct token_range){first, tokens.end}, ",");
    EACH(declarator, declarators) {
        struct declaration declaration = common;

        read_declarator(*declarator, &declaration);
        if (declaration.name)
            LIST_ADD(arena, list, declaration);
    }
    return list;
}

/* A struct whose members all have one type is treated as a vector. */
static struct type struct_type(struct arena *arena, const type_list *types,
                               struct token_range body) {
    struct type type = {.is_struct = true};
    token_range_list lines = tokens_split(arena, body, ";");
    EACH(line, lines) {
        declaration_list members = declarations_read(arena, types, *line);
        EACH(member, members) {
            if (!member->type.element || member->type.pointers || member->dimension_count ||
                tokens_has(*line, "( : static") ||
                (type.element && !string_equal(type.element, member->type.element)))
                return (struct type){.is_struct = true};
            type.element = member->type.element;
            type.alias = member->type.alias;
            type.lanes += member->type.lanes;
        }
    }
    return type;
}

bool declaration_add_types(struct arena *arena, type_list *types, struct token_range tokens) {
    const struct token *body = tokens_find(tokens, "{");
    struct token_range head = tokens_before(tokens, body);
    if (body < tokens.end && tokens_has(head, "struct class union enum") &&
        !tokens_has(head, "=")) {
        struct type type = tokens_has(head, "enum") ? (struct type){"int", .lanes = 1}
                                                    : struct_type(arena, types, token_inside(body));
        if (tokens_has(head, "union ( :"))
            type.element = NULL; /* its size is not the sum of its members' */
        else if (type.is_struct)
            type.members = token_inside(body);
        if (!token_is(body - 1, "struct class union enum"))
            LIST_ADD(arena, *types, (struct named_type){body[-1].text, type});
        if (tokens_has(head, "typedef"))
            LIST_ADD(arena, *types, (struct named_type){tokens.end[-1].text, type});
        return true;
    }
    if (token_is(tokens.start, "using") && tokens_has(tokens, "=")) {
        struct type type =
            declaration_read(types, tokens_after(tokens, tokens_find(tokens, "="))).type;
        LIST_ADD(arena, *types, (struct named_type){tokens.start[1].text, type});
    }
    if (!tokens_has(tokens, "typedef"))
        return token_is(tokens.start, "using");
    declaration_list names = declarations_read(arena, types, tokens);
    EACH(name, names) {
        if (name->dimension_count || tokens_has(tokens, ATTRIBUTES))
            name->type.element = NULL;
        LIST_ADD(arena, *types, (struct named_type){name->name->text, name->type});
    }
    return true;
}

size_t type_element_size(const struct type *type) {
    enum dtype element;
    return dtype_named(type->element, &element) ? dtypes[element].size : 4;
}

bool type_is_integer(const struct type *type) {
    enum dtype element;
    return dtype_named(type->element, &element) && !dtypes[element].is_real;
}

bool declaration_is_array(const struct declaration *declaration) {
    return declaration->type.pointers || declaration->dimension_count ||
           (declaration->is_reference && !declaration->is_const);
}
