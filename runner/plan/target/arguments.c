#include "plan/target/arguments.h"

#include <string.h>

#include "backend/registry.h"
#include "experiment/keys_and_defaults.h"

static struct arena *arena_of(const struct argument_reader *reader) {
    return reader->pointers.symbols->arena;
}

/* The step's names without the buffers. */
static struct lookup_scope values_of(const struct argument_reader *reader) {
    return (struct lookup_scope){reader->pointers.symbols, .scope = reader->pointers.scope};
}

static bool read_scalar(const struct argument_reader *reader, const struct node *type,
                        const struct node *value, struct argument_spec *argument,
                        struct error *error) {
    const struct lookup_scope values = values_of(reader);
    bool is_local = string_equal(type->text, "local") ||
                    (strcasecmp(type->text, "local") == 0 &&
                     !symbols_find(values.symbols, values.scope, type->text));
    *argument = (struct argument_spec){
        is_local ? ARGUMENT_LOCAL : ARGUMENT_SCALAR,
        arena_format(arena_of(reader), "%s: %s", type->text, value->text), .at = value->at};
    struct errors errors = {.error = error};
    errors_try(&errors, lookup_type(&values, is_local ? NULL : type, &argument->type, error));
    errors_try(&errors, lookup_expr(&values, value, &argument->expr, error));
    return errors_finish(&errors);
}

static bool mentions_buffer(const struct expr *expr, size_t first_slot) {
    bool found = expr->kind == EXPR_NAME && expr->slot >= first_slot;
    EACH(operand, expr->operands)
        found |= mentions_buffer(*operand, first_slot);
    return found;
}

/* A pointer is a buffer, a pointer plus or minus a number, or a choice between two pointers. */
static bool is_pointer(const struct expr *expr, size_t first_slot) {
    struct expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT)
        return is_pointer(operands[0], first_slot) && !mentions_buffer(operands[1], first_slot);
    if (expr->kind == EXPR_IF)
        return !mentions_buffer(operands[0], first_slot) && is_pointer(operands[1], first_slot) &&
               is_pointer(operands[2], first_slot);
    return expr->kind == EXPR_NAME && expr->slot >= first_slot;
}

/* Adds a hint for `int:n` and `int n`, which are read as expressions and fail. */
static bool advise_on_scalar(struct arena *arena, const char *text, struct error *error) {
    if (strcasestr(text, "null"))
        return error_hint(error, "a null pointer is written as null, alone in its argument");
    if (strchr(text, ':'))
        return error_hint(error, "YAML needs a space after the colon, as in 'int: n'");
    size_t length = strcspn(text, " ");
    const char *type = dtype_spelling(arena_copy(arena, text, length));
    return type && text[length] &&
           error_hint(error, "a colon follows the type, as in '%s: n'", type);
}

bool argument_read_pointer(const struct argument_reader *reader, const struct node *node,
                           struct argument_spec *argument, struct error *error) {
    *argument = (struct argument_spec){ARGUMENT_BUFFER, node->text, .at = node->at};
    if (!lookup_expr(&reader->pointers, node, &argument->expr, error))
        return advise_on_scalar(arena_of(reader), node->text, error);
    const struct expr *expr = argument->expr;
    bool is_broken = expr->kind == EXPR_LITERAL && expr->value.kind == VALUE_NONE;
    if (is_broken || is_pointer(expr, reader->pointers.symbols->all.count))
        return true;
    error_at(error, node->at, "'%s' is not a buffer", node->text);
    return error_hint(error, "a scalar needs its type, as in 'int: %s'", node->text);
}

static bool read_name(const struct argument_reader *reader, const struct node *node,
                      struct argument_spec *argument, struct error *error) {
    bool is_call = reader->step->kind == OPERATION_CALL;
    bool is_buffer = strings_find(reader->pointers.extras, node->text) >= 0 &&
                     !(is_call && string_equal(node->text, "stream"));
    if (is_buffer || strcasecmp(node->text, "stream") != 0)
        return argument_read_pointer(reader, node, argument, error);
    *argument = (struct argument_spec){ARGUMENT_STREAM, "stream", .at = node->at};
    if (is_call)
        return true;
    error_at(error, node->at, "only a call can take 'stream' as an argument, and this is a kernel");
    return error_hint(error, "to launch it on a stream, give its step a key such as stream: 1");
}

static bool read_argument(const struct argument_reader *reader, const struct node *node,
                          struct argument_spec *argument, struct error *error);

static bool check_member(const struct argument_spec *parent, const struct argument_spec *member,
                         struct error *error) {
    if (parent->kind == ARGUMENT_POINTERS)
        return member->kind == ARGUMENT_BUFFER || member->kind == ARGUMENT_NULL ||
               error_at(error, member->at,
                        "'pointers' lists buffers and null, and this is neither");
    return member->kind != ARGUMENT_LOCAL ||
           error_at(error, member->at, "a local array cannot be a member of a struct");
}

static bool read_members(const struct argument_reader *reader, const struct entry *form,
                         struct argument_spec *argument, struct error *error) {
    struct errors errors = {.error = error};
    EACH(item, form->value->items) {
        struct argument_spec member;
        if (errors_try(&errors, read_argument(reader, *item, &member, error) &&
                                    check_member(argument, &member, error)))
            LIST_ADD(arena_of(reader), argument->members, member);
    }
    return errors_finish(&errors) &&
           (argument->members.count ||
            error_at(error, form->value->at, "'%s' takes a list of one or more arguments",
                     form->key->text));
}

/* The type of one lane of a vector type such as float4, or NULL if `name` is no such type. */
static const char *lane_type(struct arena *arena, const char *name, size_t *lanes) {
    static const size_t widths[] = {2, 3, 4, 8, 16};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        const char *suffix = arena_format(arena, "%zu", *lanes = widths[i]);
        const char *type =
            string_ends(name, suffix)
                ? dtype_spelling(arena_copy(arena, name, strlen(name) - strlen(suffix)))
                : NULL;
        if (type)
            return type;
    }
    return NULL;
}

static bool read_vector(const struct argument_reader *reader, const struct entry *form,
                        struct argument_spec *argument, struct error *error) {
    struct arena *arena = arena_of(reader);
    size_t lanes;
    const char *name = form->key->text, *type = lane_type(arena, name, &lanes);
    if (!type || form->value->kind != NODE_LIST) {
        static const char *const forms[] = {"struct", "pointers", "tensor_map", "image", "float4"};
        error_at(error, form->key->at, "'%s' cannot take %s", name, node_kind_phrase(form->value));
        return error_suggest(error, name, STRINGS(forms));
    }
    if (form->value->items.count != lanes)
        return error_at(error, form->value->at, "a %s has %zu values, and this list has %zu", name,
                        lanes, form->value->items.count);
    struct errors errors = {.error = error};
    EACH(item, form->value->items) {
        struct argument_spec lane;
        if (errors_try(&errors, node_check_code(*item, error) &&
                                    read_scalar(reader, node_scalar(arena, type, form->key->at),
                                                *item, &lane, error)))
            LIST_ADD(arena, argument->members, lane);
    }
    argument->is_vector = true;
    return errors_finish(&errors);
}

/* A setting is one of its key's own words, such as `linear`, or else an expression. */
static bool read_setting(const struct argument_reader *reader, const char *key,
                         const struct node *node, struct argument_spec *argument,
                         struct error *error) {
    struct arena *arena = arena_of(reader);
    const struct lookup_scope values = values_of(reader);
    string_list words = mode_words(arena, key);
    const char *word = node->text && !symbols_find(values.symbols, values.scope, node->text)
                           ? strings_spelling(words, node->text)
                           : NULL;
    struct expr *expr = expr_literal(arena, value_word(word), node->at);
    bool ok = word || lookup_expr(&values, node, &expr, error);
    LIST_ADD(arena, argument->settings, expr);
    return ok || (words.count && node->text && error_suggest(error, node->text, words));
}

/* Reads an image or a tensor map. `image: a` would be a scalar, so the buffer always has its key.
 */
static bool read_view(const struct argument_reader *reader, const struct entry *form,
                      struct argument_spec *argument, struct error *error) {
    struct arena *arena = arena_of(reader);
    bool is_image = argument->kind == ARGUMENT_IMAGE;
    const struct field *table = is_image ? image_fields : tensor_map_fields;
    const struct node *map = form->value;
    const struct lookup_scope values = values_of(reader);
    struct argument_spec buffer;
    if (!fields_check(map, table, is_image ? "an image" : "a tensor map", 0, error) ||
        !argument_read_pointer(reader, node_get(map, "buffer"), &buffer, error))
        return false;
    LIST_ADD(arena, argument->members, buffer);
    struct errors errors = {.error = error};
    if (is_image) {
        for (const struct field *field = table + 1; field->name; field++)
            errors_try(&errors,
                       read_setting(reader, field->name, field_get(arena, map, table, field->name),
                                    argument, error));
        argument->is_sampled =
            node_get(map, "filter") || node_get(map, "edge") || node_get(map, "normalized");
    } else {
        EACH(size, node_get(map, "box")->items)
            errors_try(&errors, read_setting(reader, "box", *size, argument, error));
        errors_try(&errors, lookup_expr(&values, field_get(arena, map, table, "swizzle"),
                                        &argument->expr, error));
    }
    return errors_finish(&errors);
}

/* The text is part of the problem's hash, so it has the members and any settings that were written.
 */
static const char *text_of_form(struct arena *arena, const struct entry *form,
                                argument_specs members) {
    struct text inside = {0};
    EACH(member, members)
        text_add_item(&inside, ", ", member->text);
    EACH(entry, form->value->entries)
        if (entry->value->text && !string_equal(entry->key->text, "buffer"))
            text_format(&inside, ", %s: %s", entry->key->text, entry->value->text);
    return arena_format(arena, "%s: [%s]", form->key->text, text_finish(&inside, arena));
}

static bool read_form(const struct argument_reader *reader, const struct entry *form,
                      struct argument_spec *argument, struct error *error) {
    static const struct {
        const char *key, *example;
        enum argument_kind kind;
        bool (*read)(const struct argument_reader *, const struct entry *, struct argument_spec *,
                     struct error *);
    } forms[] = {
        {"struct", "struct: [a, int: n]", ARGUMENT_STRUCT, read_members},
        {"pointers", "pointers: [a, b]", ARGUMENT_POINTERS, read_members},
        {"tensor_map", "tensor_map: {buffer: a, box: [64, 64]}", ARGUMENT_TENSOR_MAP, read_view},
        {"image", "image: {buffer: a}", ARGUMENT_IMAGE, read_view},
        {NULL, "float2: [0, 1]", ARGUMENT_STRUCT, read_vector},
    };
    size_t i = 0;
    while (forms[i].key && !string_equal(forms[i].key, form->key->text))
        i++;
    size_t lanes;
    const char *name = form->key->text;
    bool is_vector = !dtype_spelling(name) && lane_type(arena_of(reader), name, &lanes);
    bool is_type = (!forms[i].key && !is_vector) ||
                   symbols_find(reader->pointers.symbols, reader->pointers.scope, name);
    if (form->value->text && is_type)
        return read_scalar(reader, form->key, form->value, argument, error);
    if (form->value->text) {
        error_at(error, form->value->at, "'%s' cannot take a single value", name);
        return error_hint(error, "write it as in %s", forms[i].example);
    }
    *argument = (struct argument_spec){forms[i].kind, .at = form->key->at};
    bool ok = forms[i].read(reader, form, argument, error);
    argument->text = text_of_form(arena_of(reader), form, argument->members);
    return ok;
}

static bool read_argument(const struct argument_reader *reader, const struct node *node,
                          struct argument_spec *argument, struct error *error) {
    *argument = (struct argument_spec){ARGUMENT_NULL, "null", .at = node->at};
    if (node->kind == NODE_NULL)
        return true;
    if (node->text)
        return read_name(reader, node, argument, error);
    if (node->entries.count == 1 && node->entries.items[0].value->kind != NODE_NULL)
        return read_form(reader, node->entries.items, argument, error);
    error_at(error, node->at, "an argument is a buffer, or one 'TYPE: VALUE'");
    return error_hint(error, "such as [a, b, int: n, float: 0.5]");
}

argument_specs arguments_read(const struct argument_reader *reader, const struct node *list) {
    const struct step *step = reader->step;
    struct errors *errors = reader->errors;
    bool takes_local =
        languages[step->language]->has_local_arguments && step->kind != OPERATION_CALL;
    argument_specs arguments = {0};
    list = node_as_list(arena_of(reader), list);
    EACH(item, list->items) {
        struct argument_spec argument = {0};
        if (errors_try(errors, read_argument(reader, *item, &argument, errors->error)) &&
            (argument.kind != ARGUMENT_LOCAL || takes_local))
            LIST_ADD(arena_of(reader), arguments, argument);
    }
    return arguments;
}
