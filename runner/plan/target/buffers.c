#include "plan/target/buffers.h"

#include <strings.h>

#include "experiment/keys_and_defaults.h"

/* The table has the distribution's two fields, such as `mean` and `sd`. */
static void read_distribution(const struct lookup_scope *lookup, const struct node *map,
                              const struct field *table, struct buffer_spec *buffer,
                              struct errors *errors) {
    struct expr **numbers[] = {&buffer->from, &buffer->to};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        errors_try(errors,
                   lookup_expr(lookup, field_get(lookup->symbols->arena, map, table, table[i].name),
                               numbers[i], errors->error));
}

static void read_init_map(const struct lookup_scope *lookup, const struct node *written,
                          struct buffer_spec *buffer, struct errors *errors) {
    static const char *const index[] = {"i"};
    struct arena *arena = lookup->symbols->arena;
    struct error *error = errors->error;
    const struct node *init = fields_sift(arena, written, init_fields, "init", 0, errors);
    const struct node *formula = node_get(init, "formula"), *file = node_get(init, "file");
    const struct node *random =
        fields_sift(arena, node_get(init, "random"), random_fields, "random", 0, errors);
    const struct node *normal =
        fields_sift(arena, node_get(init, "normal"), normal_fields, "normal", 0, errors);
    if (!!random + !!normal + !!formula + !!file != 1 && !init->is_incomplete)
        errors_try(errors, error_at(error, init->at,
                                    "init takes one of 'random', 'normal', 'formula' and 'file'"));
    buffer->init = random ? INIT_RANDOM : normal ? INIT_NORMAL : formula ? INIT_FORMULA : INIT_FILE;
    if (random || normal)
        read_distribution(lookup, random ? random : normal, random ? random_fields : normal_fields,
                          buffer, errors);
    struct lookup_scope indexed = *lookup;
    indexed.extras = STRINGS(index);
    errors_try(errors, lookup_expr(&indexed, formula, &buffer->formula, error));
    errors_try(errors, template_parse(lookup, file, &buffer->file, error));
}

static bool read_constant(const struct lookup_scope *lookup, const struct node *init,
                          struct expr **value, struct error *error) {
    if (lookup_expr(lookup, init, value, error))
        return true;
    return string_is_identifier(init->text) && !string_starts(error->hint, "did you mean") &&
           error_hint(error, "write a number such as 0, random, {formula: i} or {file: x.npy}");
}

static void read_init(const struct lookup_scope *lookup, const struct node *init,
                      struct buffer_spec *buffer, struct errors *errors) {
    if (!init) {
        bool is_filled = buffer->role != ROLE_OUT && buffer->role != ROLE_SCRATCH;
        buffer->init = is_filled ? INIT_RANDOM : INIT_NONE;
        buffer->has_default_init = is_filled;
    } else if (init->kind == NODE_MAP) {
        read_init_map(lookup, init, buffer, errors);
    } else if (strcasecmp(init->text, "random") == 0) {
        buffer->init = INIT_RANDOM;
    } else if (strcasecmp(init->text, "normal") == 0 &&
               !symbols_find(lookup->symbols, lookup->scope, init->text)) {
        buffer->init = INIT_NORMAL;
        read_distribution(lookup, node_new(lookup->symbols->arena, NODE_MAP, init->at),
                          normal_fields, buffer, errors);
    } else {
        buffer->init = INIT_CONSTANT;
        errors_try(errors, read_constant(lookup, init, &buffer->from, errors->error));
    }
}

/* Refuses keys that the role has no use for. */
static bool check_role(const struct node *section, enum role role, struct error *error) {
    static const char *const of_checks[] = {"expected", "rtol", "atol", "order", "outliers"};
    if (role == ROLE_OUT && node_get(section, "init")) {
        error_at(error, node_get(section, "init")->at,
                 "an out buffer is poisoned, so it cannot have an init");
        return error_hint(error, "for a kernel that reads or adds to it, write role: inout");
    }
    for (size_t i = 0; i < COUNT_OF(of_checks); i++)
        if (node_get(section, of_checks[i]) && !role_is_checked(role)) {
            error_at(error, node_entry(section, of_checks[i])->key->at,
                     "'%s' has no effect on a buffer whose role is %s", of_checks[i],
                     role_names[role]);
            return error_hint(error, "only out and inout buffers are compared");
        }
    return role == ROLE_IN || !node_get(section, "symbol") ||
           error_at(error, node_get(section, "symbol")->at,
                    "only a buffer whose role is in can have a symbol");
}

static bool check_place(const struct target *target, const struct node *key,
                        const struct buffer_spec *buffer, struct error *error) {
    if (buffer->scope == SCOPE_CHECK)
        return error_at(error, key->at, "a check cannot add buffers");
    if (!node_check_code(key, error))
        return false;
    if (!string_is_identifier(buffer->name))
        return error_at(error, key->at, "'%s' cannot be a buffer's name", buffer->name);
    return buffer->scope == SCOPE_CASE ||
           (!node_get(node_get(target->variant->section, "buffers"), buffer->name) &&
            buffer->role == ROLE_SCRATCH && !buffer->stated_placement) ||
           error_at(error, key->at,
                    "a setup or reference can only add scratch buffers, in global memory");
}

static bool read_outliers(const struct node *node, double *share, struct error *error) {
    return !node || string_equal(node->text, "0") ||
           (node_fraction(node, share, error) &&
            (*share < 1 || error_at(error, node->at, "outliers must be under 100%%")));
}

static void read_buffer(struct target *target, const struct entry *entry, enum scope scope,
                        struct errors *errors) {
    struct symbols *symbols = &target->symbols;
    struct error *error = errors->error;
    const struct lookup_scope lookup = {symbols, .scope = scope};
    const struct node *section =
        fields_sift(symbols->arena, entry->value, buffer_fields, "a buffer", 0, errors);
    struct buffer_spec buffer = {entry->key->text, scope,
                                 .stated_placement = node_get(section, "placement"),
                                 .symbol = node_get_text(section, "symbol")};
    int role = 0;
    bool knows_role =
        errors_try(errors, node_choice(field_get(symbols->arena, section, buffer_fields, "role"),
                                       STRINGS(role_names), "role", &role, error));
    buffer.role = (enum role)role;
    if (knows_role && !section->is_incomplete)
        errors_try(errors, check_place(target, entry->key, &buffer, error) &&
                               check_role(section, buffer.role, error));
    if (scope == SCOPE_CASE) {
        const char *name = arena_format(symbols->arena, "%s_placement", buffer.name);
        buffer.placement = symbols_find(symbols, scope, name)->slot;
    }
    errors_try(errors, lookup_type(&lookup, node_get(section, "type"), &buffer.type, error));
    errors_try(errors, lookup_expr(&lookup, node_get(section, "count"), &buffer.count, error));
    errors_try(errors, lookup_expr(&lookup, node_get(section, "rtol"), &buffer.rtol, error));
    errors_try(errors, lookup_expr(&lookup, node_get(section, "atol"), &buffer.atol, error));
    errors_try(errors,
               template_parse(&lookup, node_get(section, "expected"), &buffer.expected, error));
    int order = ORDER_FIXED;
    errors_try(errors, node_choice(field_get(symbols->arena, section, buffer_fields, "order"),
                                   STRINGS(order_names), "order", &order, error));
    buffer.has_any_order = order == ORDER_ANY;
    errors_try(errors, read_outliers(node_get(section, "outliers"), &buffer.outliers, error));
    read_init(&lookup, node_get(section, "init"), &buffer, errors);
    LIST_ADD(symbols->arena, target->buffers, buffer);
}

void target_read_buffers(struct target *target, struct errors *errors) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct node *buffers = node_get(target->tasks[scope].root.section, "buffers");
        if (buffers)
            EACH(entry, buffers->entries)
                read_buffer(target, entry, scope, errors);
    }
}
