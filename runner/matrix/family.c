#include "matrix/family.h"

#include "experiment/sections.h"

bool family_expr(struct family *family, const struct node *node, const struct expr_names *names,
                 struct expr **expr, struct error *error) {
    struct arena *arena = family->symbols.arena;
    enum element_type type;
    *expr = NULL;
    if (!node)
        return true;
    if (element_type_named(node->text, &type) && !string_is_identifier(node->text))
        *expr = expr_literal(arena, value_word(node->text), node->at);
    else
        *expr = node_expr(arena, node, error);
    return *expr && expr_bind(*expr, names, error);
}

static bool read_work(struct family *family, struct error *error) {
    const struct node *work = node_get(family->variant->section, "work");
    if (!work)
        return true;
    if (!fields_check(work, work_fields, "work", 0, error))
        return false;
    struct expr_names names = symbols_names(&family->symbols, SCOPE_CASE, false);
    for (enum work kind = 0; kind < WORK_COUNT; kind++)
        if (!family_expr(family, node_get(work, work_fields[kind].name), &names,
                         &family->work[kind], error))
            return false;
    return true;
}

bool family_init(struct family *family, struct arena *arena, const struct experiment *experiment,
                 const struct variant *variant, enum backend_id backend, struct error *error) {
    *family = (struct family){experiment, variant, .symbols = {.arena = arena}};
    if (!family_choose_tasks(family, backend, error) || !family_declare_names(family, error) ||
        !symbols_resolve(&family->symbols, error) || !family_read_buffers(family, error))
        return false;
    for (struct task *task = family->tasks; task < family->tasks + SCOPE_COUNT; task++)
        EACH(step, task->all)
            if (!family_read_step(family, task->backend, *step, error))
                return false;
    point_init(&family->point, &family->symbols);
    return read_work(family, error) && family_find_reach(family, error);
}

void family_set_device(struct family *family, const struct device_info *device) {
    for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
        family->symbols.all.items[family->device + limit].expr->value =
            value_integer((int64_t)device->limits[limit]);
    family->symbols.all.items[family->device + LIMIT_COUNT].expr->value =
        value_word(device_kind(device));
    family->point.moment++;
}
