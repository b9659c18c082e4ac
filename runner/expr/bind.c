#include <strings.h>

#include "base/dtype.h"
#include "expr/operations.h"

static const struct expr_name *find_name(const struct expr_names *names, const char *name) {
    for (size_t slot = names->names.count; slot--;)
        if (string_equal(names->names.items[slot].name, name))
            return &names->names.items[slot];
    return NULL;
}

/* The word that an identifier stands for, or NULL. An exact match wins over another letter case. */
static const char *find_word(const struct expr_names *names, const char *typed) {
    if (LIST_ANY(name, names->names, strings_find(name->words, typed) >= 0))
        return typed;
    const char *word = strings_spelling(names->words, typed);
    return word ? word : dtype_spelling(typed);
}

static void make_literal(struct expr *expr, struct value value) {
    *expr = (struct expr){EXPR_LITERAL, expr->at, .value = value};
}

static bool unknown_name(const struct expr *expr, const struct expr_names *names,
                         struct error *error) {
    struct arena arena = {0};
    string_list known = {0}, everything = dtype_names(&arena);
    EACH(name, names->names) {
        LIST_ADD(&arena, known, name->name);
        LIST_ADD(&arena, everything, name->name);
        EACH(word, name->words)
            LIST_ADD(&arena, everything, *word);
    }
    EACH(word, names->words)
        LIST_ADD(&arena, everything, *word);
    error_at(error, expr->at, "unknown name '%s'", expr->name);
    bool close = !strings_closest(known, expr->name) && strings_closest(everything, expr->name);
    error_suggest(error, expr->name, close ? everything : known);
    arena_release(&arena);
    return false;
}

static bool bind_name(struct expr *expr, const struct expr_names *names, struct error *error) {
    const struct expr_name *name = find_name(names, expr->name);
    bool is_true = strcasecmp(expr->name, "true") == 0;
    const char *word = name ? NULL : find_word(names, expr->name);
    if (name)
        expr->slot = (size_t)(name - names->names.items);
    else if (is_true || strcasecmp(expr->name, "false") == 0)
        *expr = (struct expr){EXPR_LITERAL, expr->at, value_integer(is_true), .name = expr->name};
    else if (word)
        make_literal(expr, value_word(word));
    else
        return unknown_name(expr, names, error);
    return true;
}

/* If `subject` is a name with known words, an identifier compared with it is one of them. */
static bool bind_word(const struct expr *subject, struct expr *other,
                      const struct expr_names *names, struct error *error) {
    const struct expr_name *name =
        subject->kind == EXPR_NAME ? find_name(names, subject->name) : NULL;
    bool quoted = other->kind == EXPR_LITERAL && other->value.kind == VALUE_WORD;
    if (!name || !name->words.count || !(quoted || other->kind == EXPR_NAME))
        return true;
    const char *word = quoted ? other->value.word : other->name;
    const char *known = strings_spelling(name->words, word);
    if (!quoted && !string_equal(known, word) && find_name(names, word))
        return true;
    if (known) {
        make_literal(other, value_word(known));
        return true;
    }
    error_at(error, other->at, "'%s' is not a value of '%s'", word, name->name);
    return error_suggest(error, word, name->words);
}

bool expr_bind(struct expr *expr, const struct expr_names *names, struct error *error) {
    struct expr **operands = expr->operands.items;
    if (expr->kind == EXPR_NAME)
        return bind_name(expr, names, error);
    if (expr->kind == EXPR_FIELD)
        return error_at(error, expr->at, "'.%s' can follow only best(...), in a claim", expr->name);
    if (expr->kind == EXPR_CALL && !function_bind(expr, error))
        return false;
    if (expr_tests_equality(expr))
        for (size_t i = 1; i < expr->operands.count; i++)
            if (!bind_word(operands[0], operands[i], names, error) ||
                !bind_word(operands[i], operands[0], names, error))
                return false;
    EACH(operand, expr->operands)
        if (!expr_bind(*operand, names, error))
            return false;
    return true;
}
