#include "plan/target/target.h"

#include "experiment/keys.h"
#include "experiment/yaml/limits.h"

static void read_work(struct family *family, struct errors *errors) {
    const struct node *work =
        fields_sift(family->symbols.arena, node_get(family->variant->section, "work"), work_fields,
                    "work", 0, errors);
    const struct view view = {&family->symbols, .scope = SCOPE_CASE};
    for (enum work kind = 0; kind < WORK_COUNT; kind++)
        errors_try(errors, view_expr(&view, node_get(work, work_fields[kind].name),
                                     &family->work[kind], errors->error));
}

static bool check_buffer_count(const struct family *family, struct error *error) {
    size_t count = 0;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct node *buffers = node_get(family->tasks[scope].root.section, "buffers");
        if (buffers && (count += buffers->entries.count) > MOST_BUFFERS)
            return error_at(error, buffers->at, "a variant may have %d buffers", MOST_BUFFERS);
    }
    return true;
}

bool family_init(struct family *family, struct arena *arena, const struct experiment *experiment,
                 const struct roster *roster, const struct variant *variant,
                 enum backend_id backend, struct error *error) {
    *family = (struct family){experiment, roster, variant, .symbols = {.arena = arena}};
    struct errors errors = {.error = error};
    family_choose_tasks(family, backend, &errors);
    if (!family_has(family, SCOPE_CASE) || !errors_try(&errors, check_buffer_count(family, error)))
        return errors_finish(&errors);
    family_declare_names(family, &errors);
    symbols_resolve(&family->symbols, &errors);
    family_read_buffers(family, &errors);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        family_read_steps(family, scope, &errors);
    read_work(family, &errors);
    family_read_also_check(family, &errors);
    family_find_reach(family, &errors);
    point_init(&family->point, &family->symbols);
    family->state = errors.found || variant->section->loss ? FAMILY_FLAWED : FAMILY_SOUND;
    return errors_finish(&errors);
}

void family_release(struct family *family) {
    symbols_release(&family->symbols);
}

void family_set_device(struct family *family, const struct device_info *device) {
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        family->symbols.all.items[family->device + limit].expr->value =
            value_integer((int64_t)device->limits[limit]);
    family->symbols.all.items[family->device + LIMIT_COUNT].expr->value =
        value_word(device_kind(device));
    family->point.moment++;
}
