/* Which keys a family's kernel, setup and reference each start from, and on which backend. */
#include "backend/backend.h"
#include "experiment/sections.h"
#include "matrix/family.h"

bool section_for_backend(struct arena *arena, const struct node *section, const char *key,
                         enum backend_id backend, const struct node **value, struct error *error) {
    const struct node *map = *value = node_get(section, key);
    if (!map || map->kind != NODE_MAP)
        return true;
    *value = NULL;
    EACH(entry, map->entries) {
        int named;
        if (!node_choice(entry->key, backend_names(arena), "backend", &named, error))
            return false;
        if (named == (int)backend && entry->value->kind != NODE_NULL)
            *value = entry->value;
    }
    return true;
}

bool section_source(struct arena *arena, const struct node *section, enum backend_id backend,
                    const struct node **source, struct error *error) {
    const struct node *node = node_get(section, "source");
    *source = NULL;
    if (node && node->kind == NODE_MAP)
        return section_for_backend(arena, section, "source", backend, source, error);
    const struct node *paths = node_as_list(arena, node);
    EACH(path, paths->items) {
        enum backend_id owner;
        if (!(*path)->text || !backend_for_source((*path)->text, &owner)) {
            error_at(error, (*path)->at, "cannot tell which backend this source is for");
            return error_hint(error, "end its name in .cu, .cl, .c or .cpp, or write {cuda: PATH}");
        }
        if (owner == backend && *source) {
            error_at(error, (*path)->at, "this is a second source for %s", backends[backend].name);
            return error_hint(error, "include one from the other, or make each a variant");
        }
        *source = owner == backend ? *path : *source;
    }
    return true;
}

bool section_backends(struct arena *arena, const struct node *section, bool *chosen,
                      struct error *error) {
    const struct node *node = node_get(section, "backend"), *names = node_as_list(arena, node);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        chosen[backend] = !node;
    EACH(name, names->items) {
        int backend;
        if (!node_choice(*name, backend_names(arena), "backend", &backend, error))
            return false;
        chosen[backend] = true;
    }
    return true;
}

/* Whether the top level's args cannot serve a variant's helper, or are not the nearest. */
static bool takes_variants_args(const struct family *family, const char *key) {
    const struct node *own = family->variant->own, *buffers = node_get(own, "buffers");
    bool removes_buffer = false;
    if (buffers)
        EACH(entry, buffers->entries)
            removes_buffer |= entry->value->kind == NODE_NULL;
    return removes_buffer || node_get(own, key) || !node_get(family->experiment->root, "args");
}

/* A helper written at the top level starts from there, whatever a variant does to its own kernel:
 * otherwise each variant would be checked against itself. */
static const struct node *helper_section(struct family *family, const char *key,
                                         const struct node *own) {
    static const char *const inherited[] = {"source", "kernel", "args", "libs"};
    struct arena *arena = family->symbols.arena;
    const struct node *root = family->experiment->root, *variant = family->variant->section;
    const struct node *base = node_new(arena, NODE_MAP, own->at);
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        bool is_variants = !node_get(root, key) ||
                           (string_equal(inherited[i], "args") && takes_variants_args(family, key));
        const struct entry *entry = node_entry(is_variants ? variant : root, inherited[i]);
        if (entry)
            base = node_with(arena, base, entry->key, entry->value);
    }
    return section_merge(arena, base, own);
}

/* Of several sources, a helper takes the C one unless it has a launch; then the case's own. */
static bool choose_backend(struct family *family, const char *key, struct task *task,
                           struct error *error) {
    struct arena *arena = family->symbols.arena;
    const struct node *section = task->root.section, *launch = node_get(section, "launch");
    bool allowed[BACKEND_COUNT], runs[BACKEND_COUNT];
    if (!section_backends(arena, section, allowed, error) ||
        !section_runs_on(arena, section, runs, error))
        return false;
    bool has_grid = node_get(launch, "items") || node_get(launch, "grid");
    const struct node *steps = node_as_list(arena, node_get(section, "steps"));
    EACH(step, steps->items)
        has_grid |= node_get(*step, "launch") != NULL;
    int best = 0;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        const struct node *named;
        if (!section_source(arena, task->root.own, backend, &named, error))
            return false;
        int merit = 1 + (backend == family_backend(family)) +
                    2 * (backends[backend].has_blocks == has_grid) + 4 * (named != NULL);
        if (runs[backend] && allowed[backend] && merit > best) {
            best = merit;
            task->backend = backend;
        }
    }
    if (best)
        return true;
    error_at(error, task->root.own->at, "the %s has no source", key);
    return error_hint(error, "add one, as in {source: %s.c}", key);
}

bool family_choose_tasks(struct family *family, enum backend_id backend, struct error *error) {
    static const char *const keys[] = {[SCOPE_SETUP] = "setup", [SCOPE_REFERENCE] = "reference"};
    const struct node *section = family->variant->section;
    family->tasks[SCOPE_CASE] = (struct task){backend, .root = {section, section}};
    for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT; scope++) {
        const struct node *own = node_get(section, keys[scope]);
        if (!own)
            continue;
        family->tasks[scope].root =
            (struct step){helper_section(family, keys[scope], own), own, .scope = scope};
        if (!choose_backend(family, keys[scope], &family->tasks[scope], error))
            return false;
    }
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (family_has(family, scope) && !family_list_steps(family, &family->tasks[scope], error))
            return false;
    return true;
}
