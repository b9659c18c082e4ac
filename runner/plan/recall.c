#include "plan/recall.h"

#include "backend/registry.h"
#include "base/file.h"
#include "plan/lower/program.h"

static bool is_target_of(const struct target *target, const struct value *values) {
    return value_equal(values[PARAMETER_VARIANT], value_word(target->variant->name)) &&
           value_equal(values[PARAMETER_BACKEND],
                       value_word(backends[target_backend(target)]->name));
}

bool plan_recall_program(const struct plan *plan, parameter_columns parameters,
                         const struct value *values, struct arena *arena, struct program *program,
                         struct error *error) {
    struct target **found = LIST_FIND(each, plan->targets, is_target_of(*each, values));
    if (!found)
        return error_set(error, "%s no longer has a variant that was measured",
                         plan->experiment->path);
    const struct target *target = *found;
    struct bindings bindings;
    bindings_init(&bindings, arena, &target->symbols);
    for (size_t i = 0; i < parameters.count; i++) {
        const struct symbol *symbol =
            symbols_find(&target->symbols, SCOPE_CASE, parameters.items[i].name);
        if (symbol && values[i].kind != VALUE_NONE)
            bindings_pin(&bindings, symbol->slot, values[i]);
    }
    const struct task *task = &target->tasks[SCOPE_CASE];
    struct step **first = LIST_FIND(step, task->all, step_has_program(*step));
    struct job_maker maker = {.arena = arena, .target = target, .bindings = &bindings};
    *program = (struct program){0};
    if (!first)
        return true;
    if (!program_fill_defines(&maker, &task->root, program, error) ||
        !program_fill_paths(arena, *first, &bindings, program, error) ||
        !program_fill_flags(arena, *first, &bindings, program, error))
        return false;
    EACH(define, program->defines)
        if (define->value.kind == VALUE_WORD)
            define->value.word = language_spell(languages[program->language], define->value.word);
    if (!task->root.is_group)
        program->kernel =
            task->root.kernel.parts.count
                ? template_fill(arena, &task->root.kernel, &bindings, program->language, error)
                : path_stem(arena, program->source);
    return task->root.is_group || program->kernel;
}
