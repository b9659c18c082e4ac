/* From `steps` to a tree, and which backends have the sources to run it. */
#include "backend/api/backend.h"
#include "experiment/inherit.h"
#include "plan/target/target.h"

/* Launches and names are inherited through scopes, not here. */
static const struct node *step_section(struct arena *arena, const struct node *outer,
                                       const struct node *own) {
    static const char *const inherited[] = {"source", "kernel",   "args",   "flags",
                                            "libs",   "compiler", "stream", "name"};
    struct node *base = node_new(arena, NODE_MAP, own->at);
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        if (node_entry(outer, inherited[i]))
            LIST_ADD(arena, base->entries, *node_entry(outer, inherited[i]));
    return section_merge(arena, base, own);
}

/* Fills in the tree below a step that has its sections. Clears *runs if a source is missing. */
static bool build_tree(struct arena *arena, enum backend_id backend, struct step *step, bool *runs,
                       struct error *error) {
    const struct node *steps = node_get(step->own, "steps"), *source;
    step->is_group = steps != NULL;
    step->kind = node_get(step->own, "copy")   ? OPERATION_COPY
                 : node_get(step->own, "call") ? OPERATION_CALL
                                               : OPERATION_KERNEL;
    step->language = backend;
    if (steps) {
        LIST_EXPECT(arena, step->steps, steps->items.count);
        EACH(own, steps->items) {
            struct step inner = {step_section(arena, step->section, *own), .own = *own};
            if (!build_tree(arena, backend, &inner, runs, error))
                return false;
            LIST_ADD(arena, step->steps, inner);
        }
    }
    if (!step_has_program(step))
        return true;
    if (!section_source(arena, step->section, backend, &source, error))
        return false;
    if (step->kind == OPERATION_CALL && !(source && backends[backend].has_host_code)) {
        step->language = BACKEND_CPU;
        if (!section_source(arena, step->section, BACKEND_CPU, &source, error))
            return false;
    }
    *runs &= source != NULL;
    return true;
}

/* Copies and C calls run anywhere, so the section's own sources decide, if any of them will do. */
bool section_runs_on(const struct node *section, bool *runs, struct error *error) {
    bool is_named[BACKEND_COUNT], any_named_runs = false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        struct arena arena = {0};
        const struct node *source;
        runs[backend] = true;
        bool ok = section_source(&arena, section, backend, &source, error) &&
                  build_tree(&arena, backend, &(struct step){section, .own = section},
                             &runs[backend], error);
        arena_release(&arena);
        if (!ok)
            return false;
        is_named[backend] = source != NULL;
        any_named_runs |= runs[backend] && is_named[backend];
    }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        runs[backend] &= is_named[backend] || !any_named_runs;
    return true;
}

static void list_steps(struct symbols *symbols, struct task *task, struct step *step) {
    LIST_ADD(symbols->arena, task->all, step);
    EACH(inner, step->steps) {
        inner->scope = symbols_add_scope(symbols, step->scope);
        list_steps(symbols, task, inner);
    }
}

static bool inherits_kernel(const struct step *group) {
    EACH(step, group->steps) {
        const struct node *own = node_get(step->own, "kernel");
        if (step->kind == OPERATION_KERNEL && !(own && own->text) &&
            (!step->is_group || inherits_kernel(step)))
            return true;
    }
    return false;
}

/* Or a variant, or its helper, would be the top level's steps again under another name. */
static bool check_kernel_runs(const struct variant *variant, const struct step *root,
                              struct error *error) {
    const struct node *own =
        root->scope == SCOPE_CASE ? variant->own : node_get(variant->own, scope_keys[root->scope]);
    const struct node *kernel = node_get(own, "kernel");
    if (!kernel || !root->is_group || root->section->loss || node_get(own, "steps") ||
        inherits_kernel(root))
        return true;
    error_at(error, kernel->at, "this kernel would not run: the top level's steps or call do");
    return error_hint(error, "to run it in their place, add 'steps: ~' beside it");
}

bool target_list_steps(struct target *target, struct task *task, struct error *error) {
    bool runs = true;
    if (!build_tree(target->symbols.arena, task->backend, &task->root, &runs, error))
        return false;
    list_steps(&target->symbols, task, &task->root);
    return check_kernel_runs(target->variant, &task->root, error);
}
