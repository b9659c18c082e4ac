/* Reads what a step compiles, and what it passes to its kernel, call or copy. */
#include <string.h>

#include "backend/backend.h"
#include "experiment/sections.h"
#include "matrix/family.h"

/* A list is taken item by item; a single text is split at its spaces, as a shell would. */
static bool read_words(struct arena *arena, const struct step *step, const char *key,
                       const struct expr_names *names, template_list *templates,
                       struct error *error) {
    const struct node *node;
    if (!section_for_backend(arena, step->section, key, step->language, &node, error))
        return false;
    if (!node)
        return true;
    struct node items = *node_as_list(arena, node->text ? NULL : node);
    string_list words = string_split(arena, node->text ? node->text : "", " \t\n");
    EACH(word, words)
        LIST_ADD(arena, items.items, node_scalar(arena, *word, node->at));
    EACH(item, items.items) {
        struct template template;
        if (!template_parse(arena, *item, names, &template, error))
            return false;
        LIST_ADD(arena, *templates, template);
    }
    return true;
}

static bool read_scalar(struct family *family, const struct node *node,
                        const struct expr_names *names, struct argument_recipe *argument,
                        struct error *error) {
    if (node->entries.count != 1 || !node->entries.items[0].value->text) {
        error_at(error, node->at, "an argument is a buffer, or one 'TYPE: VALUE'");
        return error_hint(error, "such as [a, b, int: n, float: 0.5]");
    }
    const struct entry *entry = &node->entries.items[0];
    bool is_local = string_equal(entry->key->text, "local");
    argument->kind = is_local ? ARGUMENT_LOCAL : ARGUMENT_SCALAR;
    argument->text =
        arena_format(family->symbols.arena, "%s: %s", entry->key->text, entry->value->text);
    return family_expr(family, is_local ? NULL : entry->key, names, &argument->type, error) &&
           family_expr(family, entry->value, names, &argument->expr, error);
}

static bool mentions_buffer(const struct expr *expr, size_t first_slot) {
    bool found = expr->kind == EXPR_NAME && expr->slot >= first_slot;
    EACH(operand, expr->operands)
        found |= mentions_buffer(*operand, first_slot);
    return found;
}

/* A buffer, one plus or minus a number, or a choice between two of these. */
static bool is_pointer(const struct expr *expr, size_t first_slot) {
    struct expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT)
        return is_pointer(operands[0], first_slot) && !mentions_buffer(operands[1], first_slot);
    if (expr->kind == EXPR_IF)
        return !mentions_buffer(operands[0], first_slot) && is_pointer(operands[1], first_slot) &&
               is_pointer(operands[2], first_slot);
    return expr->kind == EXPR_NAME && expr->slot >= first_slot;
}

static bool read_pointer(struct family *family, const struct node *node, size_t scope,
                         struct argument_recipe *argument, struct error *error) {
    struct expr_names names = symbols_names(&family->symbols, scope, false);
    EACH(buffer, family->buffers) {
        bool is_visible = symbols_scope_sees(&family->symbols, scope, buffer->scope);
        LIST_ADD(family->symbols.arena, names.names,
                 (struct expr_name){.name = is_visible ? buffer->name : NULL});
    }
    *argument = (struct argument_recipe){ARGUMENT_BUFFER, .text = node->text};
    if (!family_expr(family, node, &names, &argument->expr, error))
        return strchr(node->text, ':') &&
               error_hint(error, "YAML needs a space after the colon, as in 'int: n'");
    if (is_pointer(argument->expr, family->symbols.all.count))
        return true;
    error_at(error, node->at, "'%s' is not a buffer", node->text);
    return error_hint(error, "a scalar needs its type, as in 'int: %s'", node->text);
}

static bool read_arguments(struct family *family, enum backend_id backend, struct step *step,
                           const struct expr_names *names, struct error *error) {
    const struct node *list = node_as_list(family->symbols.arena, node_get(step->section, "args"));
    bool is_call = step->kind == OPERATION_CALL;
    EACH(item, list->items) {
        struct argument_recipe argument = {ARGUMENT_STREAM, .text = (*item)->text};
        if (!(is_call && string_equal(argument.text, "stream")) &&
            !(argument.text ? read_pointer(family, *item, step->scope, &argument, error)
                            : read_scalar(family, *item, names, &argument, error)))
            return false;
        if (argument.kind != ARGUMENT_LOCAL || (backends[backend].has_local_arguments && !is_call))
            LIST_ADD(family->symbols.arena, step->arguments, argument);
    }
    return true;
}

static bool read_copy(struct family *family, struct step *step, const struct expr_names *names,
                      struct error *error) {
    enum { ENDS = 2 }; /* the table's first fields; its sizes follow */
    const struct node *copy = node_get(step->own, "copy");
    if (!fields_check(copy, copy_fields, "a copy", 0, error))
        return false;
    for (size_t i = 0; i < ENDS + COPY_SIZES; i++) {
        const struct node *node = node_get(copy, copy_fields[i].name);
        struct argument_recipe end;
        if (!(i < ENDS ? read_pointer(family, node, step->scope, &end, error)
                       : family_expr(family, node, names, &step->sizes[i - ENDS], error)))
            return false;
        if (i < ENDS)
            LIST_ADD(family->symbols.arena, step->arguments, end);
    }
    struct expr *const *sizes = step->sizes;
    bool has_rows =
        sizes[COPY_WIDTH] || sizes[COPY_HEIGHT] || sizes[COPY_FROM_PITCH] || sizes[COPY_TO_PITCH];
    return !has_rows || (sizes[COPY_WIDTH] && sizes[COPY_HEIGHT] && !sizes[COPY_COUNT]) ||
           error_at(error, copy->at,
                    "a copy takes 'count', or else 'width' and 'height' with any pitches");
}

static bool read_program(struct arena *arena, struct step *step, const struct expr_names *names,
                         struct error *error) {
    const char *key = step->kind == OPERATION_CALL ? "call" : "kernel";
    const struct node *source, *kernel;
    return section_source(arena, step->section, step->language, &source, error) &&
           template_parse(arena, source, names, &step->source, error) &&
           section_for_backend(arena, step->section, key, step->language, &kernel, error) &&
           (!kernel || template_parse(arena, kernel, names, &step->kernel, error)) &&
           read_words(arena, step, "flags", names, &step->flags, error) &&
           read_words(arena, step, "libs", names, &step->libs, error);
}

bool family_read_step(struct family *family, enum backend_id backend, struct step *step,
                      struct error *error) {
    struct arena *arena = family->symbols.arena;
    struct expr_names names = symbols_names(&family->symbols, step->scope, false);
    const struct node *name = node_get(step->section, "name");
    if (step->is_group)
        return true;
    if (!family_expr(family, node_get(step->section, "stream"), &names, &step->stream, error) ||
        (name && !template_parse(arena, name, &names, &step->name, error)))
        return false;
    family->uses_streams |= step->stream || step->kind == OPERATION_CALL;
    if (step->kind == OPERATION_COPY)
        return read_copy(family, step, &names, error);
    return read_program(arena, step, &names, error) &&
           read_arguments(family, backend, step, &names, error);
}
