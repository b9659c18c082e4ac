#include "plan/target/target.h"

#include "experiment/keys.h"
#include "experiment/yaml/limits.h"

static void read_work(struct target *target, struct errors *errors) {
    const struct node *work =
        fields_sift(target->symbols.arena, node_get(target->variant->section, "work"), work_fields,
                    "work", 0, errors);
    const struct lookup_scope lookup = {&target->symbols, .scope = SCOPE_CASE};
    for (enum work kind = 0; kind < WORK_COUNT; kind++)
        errors_try(errors, lookup_expr(&lookup, node_get(work, work_fields[kind].name),
                                       &target->work[kind], errors->error));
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
                 enum backend_id backend, struct error *error) {
    *target = (struct target){experiment, name_index, variant, .symbols = {.arena = arena}};
    struct errors errors = {.error = error};
    target_choose_tasks(target, backend, &errors);
    if (!target_has(target, SCOPE_CASE) || !errors_try(&errors, check_buffer_count(target, error)))
        return errors_finish(&errors);
    target_declare_names(target, &errors);
    symbols_resolve(&target->symbols, &errors);
    target_read_buffers(target, &errors);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        target_read_steps(target, scope, &errors);
    read_work(target, &errors);
    target_read_also_check(target, &errors);
    target_find_dependencies(target, &errors);
    bindings_init(&target->bindings, &target->symbols);
    target->state = errors.found || variant->section->loss ? TARGET_FLAWED : TARGET_SOUND;
    return errors_finish(&errors);
}

void target_release(struct target *target) {
    symbols_release(&target->symbols);
}

void target_set_device(struct target *target, const struct device_info *device) {
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        target->symbols.all.items[target->device + limit].expr->value =
            value_integer((int64_t)device->limits[limit]);
    target->symbols.all.items[target->device + LIMIT_COUNT].expr->value =
        value_word(device_kind(device));
    target->bindings.generation++;
}
