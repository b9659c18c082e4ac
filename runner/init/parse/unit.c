#include "init/parse/unit.h"

#define KERNEL_MARKS "__global__ __kernel kernel"

/* The parenthesis that opens a function's parameters, or NULL if `head` declares no function. */
static const struct token *find_parameters(struct token_range head) {
    for (const struct token *token = head.start; token < head.end; token = token_next(token)) {
        if (token_is(token, "= operator"))
            return NULL;
        if (token > head.start && token_is(token, "(") && token_is_name(token - 1) &&
            !token_is(token - 1, "__attribute__ __launch_bounds__ __cluster_dims__ __maxnreg__ "
                                 "__declspec __align__ alignas decltype"))
            return token;
    }
    return NULL;
}

static void add_function(struct arena *arena, struct translation_unit *unit,
                         struct token_range head, const char *scope) {
    const struct token *opener = find_parameters(head), *keyword = tokens_find(head, "template");
    struct function function = {arena_format(arena, "%s%s", scope, opener[-1].text), .head = head,
                                .own_name = opener - 1, .body = token_inside(head.end),
                                .is_old_style = tokens_has(head, ";")};
    if (keyword < head.end)
        function.template_parameters = token_inside(keyword + 1);
    if (!token_is(opener + 1, "void") || opener + 2 != opener->closer)
        function.parameters = tokens_split(arena, token_inside(opener), ",");
    if (opener - 1 == head.start || !token_is(opener - 2, "::")) /* `A::f` is a member function */
        LIST_ADD(arena, unit->functions, function);
}

/* Whether the head starts a K&R definition, such as `f(a, n) float *a; int n; {`. */
static bool starts_old_style(const struct translation_unit *unit, struct token_range head) {
    const struct token *opener = find_parameters(head);
    return opener && token_is_name(opener + 1) && token_is(opener + 2, ", )") &&
           declaration_starts(&unit->types, tokens_after(head, opener));
}

static void read_scope(struct arena *arena, struct translation_unit *unit, struct token_range rest,
                       const char *scope) {
    while (!tokens_is_empty(rest)) {
        const struct token *end = tokens_find(rest, "; {");
        struct token_range head = tokens_before(rest, end);
        bool has_body = end < rest.end && token_is(end, "{");
        if (!has_body && starts_old_style(unit, head) && tokens_has(rest, "{")) {
            head.end = end = tokens_find(rest, "{");
            add_function(arena, unit, head, scope);
        } else if (has_body && tokens_has(head, "namespace")) {
            const char *name =
                tokens_string(arena, tokens_after(head, tokens_find(head, "namespace")));
            read_scope(arena, unit, token_inside(end),
                       *name ? arena_format(arena, "%s%s::", scope, name) : scope);
        } else if (has_body && token_is(head.start, "extern") && head.start + 2 == end) {
            read_scope(arena, unit, token_inside(end), scope);
        } else if (has_body && find_parameters(head)) {
            add_function(arena, unit, head, scope);
        } else if (!has_body || !tokens_is_empty(head)) {
            head.end = end = tokens_find(rest, ";");
            bool is_type = declaration_add_types(arena, &unit->types, head);
            if (is_type ? tokens_has(head, "enum") : !find_parameters(head))
                LIST_ADD(arena, unit->variables, head);
        }
        rest = tokens_after(rest, end);
    }
}

struct translation_unit unit_read(struct arena *arena, struct token_range tokens, type_list types) {
    struct translation_unit unit = {.tokens = tokens, .types = types};
    read_scope(arena, &unit, tokens, "");
    return unit;
}

static bool is_likely(const struct function *function) {
    bool has_array = function->is_old_style; /* K&R types are unknown, so assume an array */
    EACH(parameter, function->parameters)
        has_array |= tokens_has(*parameter, "* & [ (");
    return has_array && function->own_name->is_own && !token_is(function->own_name, "main");
}

typedef LIST(const struct function *) function_list;

/* The functions that pass `test`, or all of them if none does. */
static function_list prefer(struct arena *arena, function_list all,
                            bool (*test)(const struct function *)) {
    function_list passed = {0};
    EACH(function, all)
        if (test(*function))
            LIST_ADD(arena, passed, *function);
    return passed.count ? passed : all;
}

static bool is_exported(const struct function *function) {
    return !tokens_has(function->head, "static inline");
}

const struct function *unit_choose(struct arena *arena, const struct translation_unit *unit,
                                   const char *name, bool are_marked, struct error *error) {
    function_list kernels = {0}, named = {0};
    EACH(function, unit->functions) {
        if (are_marked
                ? !tokens_has(tokens_before(function->head, function->own_name), KERNEL_MARKS)
                : token_is(function->own_name, "main"))
            continue;
        LIST_ADD(arena, kernels, function);
        if (string_equal(name, function->name) || string_equal(name, function->own_name->text))
            LIST_ADD(arena, named, function);
    }
    if (!are_marked)
        kernels = prefer(arena, prefer(arena, kernels, is_likely), is_exported);
    function_list chosen = name ? named : kernels;
    if (chosen.count == 1 && !chosen.items[0]->is_old_style)
        return chosen.items[0];
    string_list names = {0};
    EACH(kernel, chosen.count ? chosen : kernels)
        strings_add_once(arena, &names, (*kernel)->name);
    if (!kernels.count) {
        error_set(error, "it defines no kernel");
        error_hint(error, are_marked ? "a kernel is marked __global__ in CUDA, and __kernel in "
                                       "OpenCL; for host code, write an experiment with a 'call'"
                                     : "move the code to be timed from main() into a function");
    } else if (!chosen.count) {
        error_set(error, "it has no kernel named '%s'", name);
        error_suggest(error, name, names);
    } else if (chosen.count == 1) {
        error_set(error,
                  "it defines '%s' in the old style; give it a prototype, with each parameter's "
                  "type inside the parentheses",
                  names.items[0]);
    } else if (names.count == 1) {
        error_set(error, "it has %zu functions named '%s'", chosen.count, names.items[0]);
        error_hint(error, "give the one to be timed a name of its own");
    } else {
        error_set(error, "it has %zu kernels: %s", names.count, strings_join(arena, names, ", "));
        error_hint(error, "choose one with --kernel NAME");
    }
    return NULL;
}
