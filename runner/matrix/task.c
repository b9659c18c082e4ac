/* Reads what a task compiles and what it passes to the kernel. */
#include "backend/backend.h"
#include "experiment/field.h"
#include "matrix/family.h"

/* A list is taken item by item; a single text is split at its spaces, as a shell would. */
static bool read_words(struct arena *arena, const struct task *task, const char *key,
                       const struct expr_names *names, template_list *templates,
                       struct error *error) {
    const struct node *node;
    if (!section_for_backend(arena, task->section, key, task->backend, &node, error))
        return false;
    struct node items = *node_as_list(arena, node && node->text ? NULL : node);
    string_list words = string_split(arena, node && node->text ? node->text : "", " \t\n");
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

static bool read_pointer(struct family *family, const struct node *node, enum scope scope,
                         struct argument_recipe *argument, struct error *error) {
    struct expr_names names = symbols_names(&family->symbols, scope, false);
    EACH(buffer, family->buffers) {
        bool is_visible = buffer->scope == SCOPE_CASE || buffer->scope == scope;
        LIST_ADD(family->symbols.arena, names.names,
                 (struct expr_name){.name = is_visible ? buffer->name : NULL});
    }
    *argument = (struct argument_recipe){ARGUMENT_BUFFER, .text = node->text};
    if (!family_expr(family, node, &names, &argument->expr, error))
        return false;
    if (is_pointer(argument->expr, family->symbols.all.count))
        return true;
    error_at(error, node->at, "'%s' is not a buffer", node->text);
    return error_hint(error, "a scalar needs its type, as in 'int: %s'", node->text);
}

static bool read_arguments(struct family *family, enum scope scope, const struct expr_names *names,
                           struct error *error) {
    struct task *task = &family->tasks[scope];
    const struct node *list = node_as_list(family->symbols.arena, node_get(task->section, "args"));
    EACH(item, list->items) {
        struct argument_recipe argument = {0};
        if (!((*item)->text ? read_pointer(family, *item, scope, &argument, error)
                            : read_scalar(family, *item, names, &argument, error)))
            return false;
        if (argument.kind != ARGUMENT_LOCAL || backends[task->backend].has_local_arguments)
            LIST_ADD(family->symbols.arena, task->arguments, argument);
    }
    return true;
}

bool family_read_task(struct family *family, enum scope scope, struct error *error) {
    struct arena *arena = family->symbols.arena;
    struct task *task = &family->tasks[scope];
    struct expr_names names = symbols_names(&family->symbols, scope, false);
    const struct node *source, *kernel;
    return section_source(arena, task->section, task->backend, &source, error) &&
           template_parse(arena, source, &names, &task->source, error) &&
           section_for_backend(arena, task->section, "kernel", task->backend, &kernel, error) &&
           (!kernel || template_parse(arena, kernel, &names, &task->kernel, error)) &&
           read_words(arena, task, "flags", &names, &task->flags, error) &&
           read_words(arena, task, "libs", &names, &task->libs, error) &&
           read_arguments(family, scope, &names, error);
}
