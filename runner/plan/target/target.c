#include "plan/target/target.h"

#include "experiment/keys_and_defaults.h"
#include "experiment/yaml/limits.h"
#include "plan/target/buffers.h"
#include "plan/target/dependencies.h"
#include "plan/target/names.h"
#include "plan/target/steps.h"
#include "plan/target/tasks.h"

enum { MAX_COMBINATIONS = 1000 };

static bool refuse_name(const struct target *target, const struct node *key, struct error *error) {
    string_list names = {0};
    EACH(symbol, target->symbols.all)
        if (symbol->scope == SCOPE_CASE && symbol_is_param_or_define(symbol))
            LIST_ADD(target->symbols.arena, names, symbol->name);
    error_at(error, key->at, "'%s' is no parameter or define", key->text);
    return error_suggest(error, key->text, names);
}

static bool read_value(struct target *target, const struct node *node, struct other_values *entry,
                       struct error *error) {
    const struct lookup_scope lookup = {&target->symbols, .scope = SCOPE_CASE};
    struct expr *value;
    if (node->kind != NODE_SCALAR) {
        error_at(error, node->at, "also_check takes a value or a list of values, and this is %s",
                 node_kind_phrase(node));
        return error_hint(error, "write them out, as in [1, 1000, n - 1]");
    }
    if (!lookup_expr(&lookup, node, &value, error))
        return false;
    LIST_ADD(target->symbols.arena, entry->values, value);
    return true;
}

/* A name that only other variants have is left out. */
static void read_also_check(struct target *target, struct errors *errors) {
    const struct node *map = node_get(target->variant->section, "also_check");
    struct error *error = errors->error;
    size_t count = 1;
    for (size_t i = 0; map && i < map->entries.count; i++) {
        const struct entry *entry = &map->entries.items[i];
        const struct symbol *symbol = symbols_find(&target->symbols, SCOPE_CASE, entry->key->text);
        if (!symbol || !symbol_is_param_or_define(symbol)) {
            errors_try(errors, name_index_find(target->name_index, entry->key->text).is_declared ||
                                   refuse_name(target, entry->key, error));
            continue;
        }
        struct other_values others = {symbol->slot, .at = entry->key->at};
        const struct node *list = node_as_list(target->symbols.arena, entry->value);
        EACH(item, list->items)
            errors_try(errors, read_value(target, *item, &others, error));
        errors_try(errors, list->items.count ||
                               error_at(error, list->at, "'%s' has no values", entry->key->text));
        if (!others.values.count || count > MAX_COMBINATIONS)
            continue;
        LIST_ADD(target->symbols.arena, target->also_check, others);
        errors_try(errors, (count *= others.values.count) <= MAX_COMBINATIONS ||
                               error_at(error, map->at, "also_check may have %d combinations",
                                        MAX_COMBINATIONS));
    }
    target->other_value_count = target->also_check.count ? count : 0;
}

static void read_work(struct target *target, struct errors *errors) {
    const struct node *work =
        fields_sift(target->symbols.arena, node_get(target->variant->section, "work"), work_fields,
                    "work", 0, errors);
    const struct lookup_scope lookup = {&target->symbols, .scope = SCOPE_CASE};
    for (enum work kind = 0; kind < WORK_COUNT; kind++)
        errors_try(errors, lookup_expr(&lookup, node_get(work, work_fields[kind].name),
                                       &target->work[kind], errors->error));
    int units = ARITHMETIC_PLAIN;
    errors_try(errors,
               node_choice(field_get(target->symbols.arena, work, work_fields, "arithmetic"),
                           STRINGS(arithmetic_names), "arithmetic", &units, errors->error));
    target->uses_tensor_cores = units == ARITHMETIC_TENSOR;
    if (target->uses_tensor_cores && !node_get(work, "flops"))
        errors_try(errors, error_at(errors->error, node_get(work, "arithmetic")->at,
                                    "'arithmetic: tensor' needs 'flops' beside it"));
}

static bool check_buffer_count(const struct target *target, struct error *error) {
    size_t count = 0;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct node *buffers = node_get(target->tasks[scope].root.section, "buffers");
        if (buffers && (count += buffers->entries.count) > MAX_BUFFERS)
            return error_at(error, buffers->at, "a variant may have %d buffers", MAX_BUFFERS);
    }
    return true;
}

bool target_init(struct target *target, struct arena *arena, const struct experiment *experiment,
                 const struct name_index *name_index, const struct variant *variant,
                 struct files *files, enum backend_id backend, struct error *error) {
    *target = (struct target){experiment, name_index, variant, files, .symbols = {.arena = arena}};
    struct errors errors = {.error = error};
    target_choose_tasks(target, backend, &errors);
    if (!target_has(target, SCOPE_CASE) || !errors_try(&errors, check_buffer_count(target, error)))
        return errors_finish(&errors);
    target_declare_names(target, &errors);
    target_declare_counts(target);
    symbols_bind(&target->symbols, &errors);
    target_read_buffers(target, &errors);
    symbols_order(&target->symbols, &errors);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        target_read_steps(target, scope, &errors);
    target->uses_host_cores = task_may_run_beside(&target->tasks[SCOPE_CASE]);
    read_work(target, &errors);
    read_also_check(target, &errors);
    target_find_dependencies(target, &errors);
    target->state = errors.found || variant->section->is_incomplete ? TARGET_FLAWED : TARGET_SOUND;
    return errors_finish(&errors);
}

void target_release(struct target *target) {
    hash_index_release(&target->symbols.slots);
}

void target_drop_conditions_on_limits(struct target *target) {
    const bool *follows_limits = target_names_on_limits(target);
    size_t kept = 0;
    EACH(condition, target->conditions)
        if (!symbols_expr_names(&target->symbols, condition->expr, follows_limits))
            target->conditions.items[kept++] = *condition;
    target->conditions.count = kept;
}
