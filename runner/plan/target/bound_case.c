#include "plan/target/bound_case.h"

void bound_case_init(struct bound_case *bound, struct arena *arena, const struct target *target,
                     struct device_set device_set) {
    const struct device_info *device = device_set.devices[target_backend(target)];
    *bound = (struct bound_case){target, device_set, device,
                                 .has_values = device || !target->needs_device};
    bindings_init(&bound->bindings, arena, &target->symbols);
    if (!device)
        return;
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        bindings_pin(&bound->bindings, target->limits + limit,
                     value_integer((int64_t)device->limits[limit]));
    bindings_pin(&bound->bindings, target->device_kind, value_word(device_kind(device)));
}

bool bound_case_parameter(struct bound_case *bound, size_t parameter, struct value *value,
                          struct error *error) {
    int slot = bound->target->parameter_slots.items[parameter];
    bool is_device = parameter == PARAMETER_DEVICE;
    bool is_known =
        bound->has_values || parameter == PARAMETER_VARIANT || parameter == PARAMETER_BACKEND;
    const char *label = slot < 0 ? NULL : symbol_label(&bound->target->symbols, (size_t)slot);
    *value = value_word(is_device && bound->device ? bound->device->name : label);
    return is_device || label || !is_known || slot < 0 ||
           bindings_read(&bound->bindings, (size_t)slot, value, error);
}

bool bound_case_pin_other_values(struct bound_case *bound, size_t combination, struct text *values,
                                 struct error *error) {
    const struct target *target = bound->target;
    struct value *chosen =
        arena_new(bound->bindings.arena, target->also_check.count, sizeof *chosen);
    bool ok = true;
    for (size_t i = 0; ok && i < target->also_check.count; i++) {
        const struct other_values *entry = &target->also_check.items[i];
        ok = bindings_evaluate(&bound->bindings,
                               entry->values.items[combination % entry->values.count], &chosen[i],
                               error);
        combination /= entry->values.count;
        text_format(values, "%s%s = ", i ? ", " : "", target->symbols.all.items[entry->slot].name);
        value_print(values, chosen[i]);
    }
    for (size_t i = 0; ok && i < target->also_check.count; i++)
        bindings_pin(&bound->bindings, target->also_check.items[i].slot, chosen[i]);
    EACH(condition, target->conditions) {
        bool holds = false;
        ok = ok && bindings_test(&bound->bindings, condition->expr, &holds, error) &&
             (holds || error_set(error, "a condition under 'where' rules it out"));
    }
    return ok;
}

size_t bound_case_device_count(struct bound_case *bound) {
    struct value count = {0};
    if (bound->target->devices && bound->has_values)
        bindings_read(&bound->bindings, bound->target->devices, &count, &(struct error){0});
    return count.kind == VALUE_INTEGER && count.integer > 1 ? (size_t)count.integer : 1;
}

/* A case's id treats -0.0 as 0, unless the axis may hold both. */
static bool may_hold_zero(struct bound_case *bound, const struct symbol *symbol) {
    if (symbol->axis == NO_AXIS)
        return false;
    EACH(item, bound->target->symbols.axes.items[symbol->axis].items) {
        struct value value = {0};
        struct error unused; /* opening the axis reports it */
        bindings_evaluate(&bound->bindings, item->values[symbol->member], &value, &unused);
        if (item->to || (value_real(value) == 0 && !value.is_negative_zero))
            return true;
    }
    return false;
}

bool bound_case_id(struct bound_case *bound, uint64_t *id, struct error *error) {
    const struct target *target = bound->target;
    uint64_t hash =
        bound->has_values ? 0 : hash_string(target_backend(target), target->variant->name);
    for (size_t i = 0; bound->has_values && i < target->identity.count; i++) {
        const struct symbol *symbol = &target->symbols.all.items[target->identity.items[i]];
        struct value value;
        if (!bindings_read(&bound->bindings, symbol->slot, &value, error))
            return false;
        value.is_negative_zero = value.is_negative_zero && may_hold_zero(bound, symbol);
        /* The hashes are summed, so that the order of names in the file does not matter. */
        if (!value_equal(value, symbol->usual))
            hash += value_hash(hash_string(0, symbol->name), value);
    }
    *id = row_id(hash >> (64 - 4 * CASE_ID_DIGITS), bound->device_set.position);
    return true;
}
