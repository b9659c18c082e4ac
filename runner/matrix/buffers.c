/* Reads a family's buffers into recipes. */
#include <math.h>

#include "experiment/sections.h"
#include "matrix/family.h"

static struct expr *special_number(struct arena *arena, const struct node *node) {
    static const char *const spellings[] = {"nan", ".nan", "inf", ".inf", "-inf", "-.inf"};
    static const double numbers[] = {NAN, INFINITY, -INFINITY};
    int found;
    struct error unused;
    if (!node_choice(node, STRINGS(spellings), "number", &found, &unused))
        return NULL;
    return expr_literal(arena, (struct value){VALUE_REAL, .real = numbers[found / 2]}, node->at);
}

static bool read_init_map(struct family *family, const struct node *init, struct expr_names names,
                          struct buffer_recipe *buffer, struct error *error) {
    struct arena *arena = family->symbols.arena;
    if (!fields_check(init, init_fields, "init", 0, error))
        return false;
    const struct node *random = node_get(init, "random"), *formula = node_get(init, "formula"),
                      *file = node_get(init, "file");
    if (!!random + !!formula + !!file != 1)
        return error_at(error, init->at, "init takes one of 'random', 'formula' and 'file'");
    buffer->init = random ? CONTENT_RANDOM : formula ? CONTENT_FORMULA : CONTENT_FILE;
    if (random)
        return fields_check(random, random_fields, "random", 0, error) &&
               family_expr(family, field_get(arena, random, random_fields, "from"), &names,
                           &buffer->from, error) &&
               family_expr(family, node_get(random, "to"), &names, &buffer->to, error);
    if (file)
        return template_parse(arena, file, &names, &buffer->file, error);
    LIST_ADD(arena, names.names, (struct expr_name){.name = "i"});
    return family_expr(family, formula, &names, &buffer->formula, error);
}

static bool read_init(struct family *family, const struct node *section, struct expr_names names,
                      struct buffer_recipe *buffer, struct error *error) {
    const struct node *init = node_get(section, "init");
    if (buffer->role == ROLE_OUT && init) {
        error_at(error, init->at, "an out buffer is poisoned, so it cannot have an init");
        return error_hint(error, "for a kernel that reads or adds to it, write role: inout");
    }
    if (buffer->role == ROLE_OUT || (buffer->role == ROLE_SCRATCH && !init))
        return true;
    if (init && init->kind == NODE_MAP)
        return read_init_map(family, init, names, buffer, error);
    buffer->init = !init || string_equal(init->text, "random") ? CONTENT_RANDOM : CONTENT_CONSTANT;
    if (buffer->init == CONTENT_RANDOM)
        return true;
    buffer->from = special_number(family->symbols.arena, init);
    return buffer->from || family_expr(family, init, &names, &buffer->from, error);
}

static bool read_checks(struct family *family, const struct node *section,
                        const struct expr_names *names, struct buffer_recipe *buffer,
                        struct error *error) {
    static const char *const keys[] = {"expected", "rtol", "atol"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (node_get(section, keys[i]) && !role_is_checked(buffer->role)) {
            error_at(error, node_entry(section, keys[i])->key->at,
                     "'%s' has no effect on a buffer whose role is %s", keys[i],
                     role_names[buffer->role]);
            return error_hint(error, "only out and inout buffers are compared");
        }
    const struct node *expected = node_get(section, "expected");
    return family_expr(family, node_get(section, "rtol"), names, &buffer->rtol, error) &&
           family_expr(family, node_get(section, "atol"), names, &buffer->atol, error) &&
           (!expected ||
            template_parse(family->symbols.arena, expected, names, &buffer->expected, error));
}

static bool check_helper_buffer(struct family *family, const struct entry *entry,
                                const struct buffer_recipe *buffer, struct error *error) {
    bool is_new = !node_get(node_get(family->variant->section, "buffers"), buffer->name);
    return (is_new && buffer->role == ROLE_SCRATCH && !buffer->stated_placement) ||
           error_at(error, entry->key->at,
                    "a setup or reference can only add scratch buffers, in global memory");
}

static bool read_buffer(struct family *family, const struct entry *entry, enum scope scope,
                        struct error *error) {
    struct symbols *symbols = &family->symbols;
    const struct node *section = entry->value;
    struct buffer_recipe buffer = {entry->key->text, scope,
                                   .stated_placement = node_get(section, "placement")};
    if (!string_is_identifier(buffer.name))
        return error_at(error, entry->key->at, "'%s' cannot be a buffer's name", buffer.name);
    struct expr_names names = symbols_names(symbols, scope, false);
    int role = 0;
    if (!fields_check(section, buffer_fields, "a buffer", 0, error) ||
        !node_choice(field_get(symbols->arena, section, buffer_fields, "role"), STRINGS(role_names),
                     "role", &role, error))
        return false;
    buffer.role = (enum role)role;
    buffer.symbol = node_get_text(section, "symbol");
    if (buffer.symbol && buffer.role != ROLE_IN)
        return error_at(error, node_get(section, "symbol")->at,
                        "only a buffer whose role is in can have a symbol");
    if (scope == SCOPE_CASE) {
        const char *name = arena_format(symbols->arena, "%s_placement", buffer.name);
        buffer.placement = (size_t)(symbols_find(symbols, scope, name) - symbols->all.items);
    }
    bool ok = (scope == SCOPE_CASE || check_helper_buffer(family, entry, &buffer, error)) &&
              family_expr(family, node_get(section, "type"), &names, &buffer.type, error) &&
              family_expr(family, node_get(section, "count"), &names, &buffer.count, error) &&
              read_init(family, section, names, &buffer, error) &&
              read_checks(family, section, &names, &buffer, error);
    LIST_ADD(symbols->arena, family->buffers, buffer);
    return ok;
}

bool family_read_buffers(struct family *family, struct error *error) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct node *buffers = node_get(family->tasks[scope].root.section, "buffers");
        if (buffers)
            EACH(entry, buffers->entries)
                if (!read_buffer(family, entry, scope, error))
                    return false;
    }
    return true;
}
