#include "plan/target/buffers.h"

#include <strings.h>

#include "experiment/keys_and_defaults.h"
#include "plan/target/layout.h"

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

static bool read_formula(const struct lookup_scope *lookup, const struct node *formula,
                         struct buffer_spec *buffer, struct error *error) {
    static const char *const index[] = {"i"};
    struct lookup_scope indexed = *lookup;
    indexed.extras = STRINGS(index);
    if (!formula || formula->kind != NODE_LIST)
        return lookup_expr(&indexed, formula, &buffer->formula, error);
    const struct node *const *parts = formula->items.items;
    if (formula->items.count != 2 || !parts[0]->text || !parts[1]->text)
        return error_at(error, formula->at, "a list of formulas is [real part, imaginary part]");
    return lookup_expr(&indexed, parts[0], &buffer->formula, error) &&
           lookup_expr(&indexed, parts[1], &buffer->imaginary, error);
}

static void read_init_map(const struct lookup_scope *lookup, const struct node *written,
                          struct buffer_spec *buffer, struct errors *errors) {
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
    errors_try(errors, read_formula(lookup, formula, buffer, error));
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

static bool check_place(const struct target *target, const struct entry *entry,
                        const struct buffer_spec *buffer, struct error *error) {
    const struct node *key = entry->key, *section = entry->value;
    bool is_placed = buffer->stated_placement || node_get(section, "device") ||
                     node_get(section, "numa") || node_get(section, "pages");
    if (buffer->scope == SCOPE_CHECK)
        return error_at(error, key->at, "a check cannot add buffers");
    if (!node_check_code(key, error))
        return false;
    if (!string_is_identifier(buffer->name))
        return error_at(error, key->at, "'%s' cannot be a buffer's name", buffer->name);
    return buffer->scope == SCOPE_CASE ||
           (!node_get(node_get(target->variant->section, "buffers"), buffer->name) &&
            buffer->role == ROLE_SCRATCH && !is_placed) ||
           error_at(error, key->at,
                    "a setup or reference can only add scratch buffers, in global memory");
}

static bool read_outliers(const struct node *node, double *share, struct error *error) {
    return !node || string_equal(node->text, "0") ||
           (node_fraction(node, share, error) &&
            (*share < 1 || error_at(error, node->at, "outliers must be under 100%%")));
}

/* A data file may be a .npy file, which has a type and a shape. */
static bool may_leave_out(const struct node *section) {
    const struct node *init = node_get(section, "init");
    return section->is_incomplete || node_get(section, "expected") || node_get(init, "file");
}

static bool read_type(const struct lookup_scope *lookup, const struct node *section,
                      struct expr **type, struct error *error) {
    const struct node *node = node_get(section, "type");
    if (node)
        return (symbols_find(lookup->symbols, lookup->scope, node->text) ||
                layout_refuse_vector(node->text, node->at, error)) &&
               lookup_type(lookup, node, type, error);
    if (may_leave_out(section))
        return true;
    error_at(error, section->at, "a buffer needs 'type'");
    return error_hint(error, "'type' is a type such as float, or a parameter that holds one");
}

static bool check_size(const struct node *section, struct error *error) {
    const struct node *shape = node_get(section, "shape");
    if (shape)
        return (shape->items.count >= 1 && shape->items.count <= MAX_RANK) ||
               error_at(error, shape->at, "a shape has 1 to %d dimensions, and this has %zu",
                        MAX_RANK, shape->items.count);
    if (node_get(section, "count") || may_leave_out(section))
        return true;
    error_at(error, section->at, "a buffer needs 'count' or 'shape'");
    return error_hint(error, "write count: n, or shape: [rows, cols]");
}

static bool read_dimension(const struct lookup_scope *lookup, const struct node *node,
                           struct buffer_spec *buffer, struct error *error) {
    struct expr *dimension;
    if (node->kind != NODE_SCALAR) {
        error_at(error, node->at, "a dimension cannot be %s", node_kind_phrase(node));
        return error_hint(error, "to sweep it, name a parameter");
    }
    if (!lookup_expr(lookup, node, &dimension, error))
        return false;
    LIST_ADD(lookup->symbols->arena, buffer->shape, dimension);
    return true;
}

static void add_count_uses(struct symbols *symbols, const struct buffer_spec *buffer) {
    size_t slot =
        symbols_find(symbols, buffer->scope, buffer_count_name(symbols->arena, buffer->name))->slot;
    symbols_add_uses(symbols, slot, buffer->count);
    EACH(dimension, buffer->shape)
        symbols_add_uses(symbols, slot, *dimension);
    const struct template *paths[] = {&buffer->file, &buffer->expected};
    for (size_t i = 0; i < COUNT_OF(paths) && !buffer_spec_has_size(buffer); i++)
        EACH(part, paths[i]->parts)
            symbols_add_uses(symbols, slot, part->name);
}

static size_t mode_slot(const struct symbols *symbols, const struct buffer_spec *buffer,
                        const char *key) {
    const char *name = arena_format(symbols->arena, "%s_%s", buffer->name, key);
    return symbols_find(symbols, SCOPE_CASE, name)->slot;
}

static bool read_device(const struct lookup_scope *lookup, const struct node *node,
                        struct buffer_spec *buffer, struct error *error) {
    buffer->is_on_each_device = node && strcasecmp(node->text, "each") == 0;
    if (!buffer->is_on_each_device)
        return lookup_expr(lookup, node, &buffer->device, error);
    if (!role_is_checked(buffer->role))
        return true;
    error_at(error, node->at, "only an in or scratch buffer can be on each device");
    return error_hint(error, "copy each device's part to the output, or make the output pinned");
}

static void read_buffer(struct target *target, const struct entry *entry, enum scope scope,
                        struct errors *errors) {
    struct symbols *symbols = &target->symbols;
    struct error *error = errors->error;
    const struct lookup_scope lookup = {symbols, .scope = scope};
    const struct node *section =
        fields_sift(symbols->arena, entry->value, buffer_fields, "a buffer", 0, errors);
    struct buffer_spec buffer = {entry->key->text, scope, entry->key->at,
                                 .stated_placement = node_get(section, "placement"),
                                 .symbol = node_get_text(section, "symbol")};
    int role = 0;
    bool knows_role =
        errors_try(errors, node_choice(field_get(symbols->arena, section, buffer_fields, "role"),
                                       STRINGS(role_names), "role", &role, error));
    buffer.role = (enum role)role;
    if (knows_role && !section->is_incomplete)
        errors_try(errors, check_place(target, entry, &buffer, error) &&
                               check_role(section, buffer.role, error));
    if (scope == SCOPE_CASE) {
        buffer.placement = mode_slot(symbols, &buffer, "placement");
        buffer.numa = node_get(section, "numa") ? mode_slot(symbols, &buffer, "numa") : 0;
        buffer.pages = node_get(section, "pages") ? mode_slot(symbols, &buffer, "pages") : 0;
    }
    errors_try(errors, read_device(&lookup, node_get(section, "device"), &buffer, error));
    errors_try(errors, read_type(&lookup, section, &buffer.type, error));
    errors_try(errors, lookup_expr(&lookup, node_get(section, "count"), &buffer.count, error));
    const struct node *shape = node_as_list(symbols->arena, node_get(section, "shape"));
    if (errors_try(errors, check_size(section, error)))
        EACH(item, shape->items)
            errors_try(errors, read_dimension(&lookup, *item, &buffer, error));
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
    add_count_uses(symbols, &buffer);
    LIST_ADD(symbols->arena, target->buffers, buffer);
}

/* The `context` of a NAME.count. */
struct counted_buffer {
    const struct target *target;
    size_t position;
};

static bool compute_count(const void *context, struct bindings *bindings, struct value *value,
                          struct error *error) {
    const struct counted_buffer *counted = context;
    const struct buffer_spec *spec = &counted->target->buffers.items[counted->position];
    struct buffer buffer = {.name = spec->name};
    if (!layout_shape(counted->target, spec, bindings, &buffer, error))
        return false;
    *value = value_integer((int64_t)buffer.count);
    return true;
}

void target_declare_counts(struct target *target) {
    struct arena *arena = target->symbols.arena;
    size_t position = 0;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct node *buffers = node_get(target->tasks[scope].root.section, "buffers");
        for (size_t i = 0; buffers && i < buffers->entries.count; i++) {
            const struct node *key = buffers->entries.items[i].key;
            struct counted_buffer *counted = arena_new(arena, 1, sizeof *counted);
            *counted = (struct counted_buffer){target, position++};
            declare_literal(&target->symbols,
                            (struct symbol){buffer_count_name(arena, key->text),
                                            SYMBOL_BUFFER_COUNT, scope, .at = key->at,
                                            .compute = compute_count, .context = counted},
                            (struct value){0});
        }
    }
}

void target_read_buffers(struct target *target, struct errors *errors) {
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct node *buffers = node_get(target->tasks[scope].root.section, "buffers");
        if (buffers)
            EACH(entry, buffers->entries)
                read_buffer(target, entry, scope, errors);
    }
}
