#include "plan/target/tasks.h"

#include "backend/registry.h"
#include "experiment/inherit.h"
#include "experiment/keys_and_defaults.h"
#include "experiment/yaml/scalar.h"
#include "plan/target/python.h"

const char *const scope_keys[] = {NULL, "setup", "reference", "check"};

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

/* The list of a source's paths: one, or those of a {join: [...]}. NULL after an error. */
static const struct node *read_paths(struct arena *arena, const struct node *source,
                                     struct error *error) {
    const struct node *join = node_get(source, "join"),
                      *paths = node_as_list(arena, join ? join : source);
    if ((source->text || (join && source->entries.count == 1)) && paths->items.count &&
        !LIST_ANY(path, paths->items, !(*path)->text))
        return paths;
    error_at(error, source->at, "a source is a path, or {join: [PATH, PATH]}");
    return NULL;
}

static const struct node *source_last_path(const struct node *source) {
    return source->items.items[source->items.count - 1];
}

/* Fails for a path that is of no language. */
static bool rank_source(const char *folder, const struct node *section, const struct node *path,
                        enum backend_id backend, enum source_rank *rank, struct error *error) {
    enum backend_id owner;
    if (!backend_for_source(path->text, &owner)) {
        error_at(error, path->at, "cannot tell which backend this source is for");
        return error_hint(
            error, "end its name in .cu, .cl, .comp, .c, .cpp or .py, or write {cuda: PATH}");
    }
    *rank = path_is_python(path->text) ? python_rank(folder, section, path->text, backend)
            : owner == backend         ? RANK_OWN
                                       : RANK_NONE;
    return true;
}

/* Gives the list of paths that make a section's source for a backend, or NULL. */
static bool section_source(struct arena *arena, const char *folder, const struct node *section,
                           enum backend_id backend, const struct node **source,
                           struct error *error) {
    const struct node *node = node_get(section, "source");
    *source = NULL;
    if (node && node->kind == NODE_MAP && !node_get(node, "join"))
        return section_for_backend(arena, section, "source", backend, &node, error) &&
               (!node || (*source = read_paths(arena, node, error)));
    const struct node *sources = node_as_list(arena, node);
    enum source_rank best = RANK_NONE, rank;
    EACH(path, sources->items) {
        const struct node *paths = read_paths(arena, *path, error);
        if (!paths || !rank_source(folder, section, source_last_path(paths), backend, &rank, error))
            return false;
        if (rank && rank == best) {
            error_at(error, (*path)->at, "this is a second source for %s", backends[backend]->name);
            return error_hint(
                error,
                "write {join: [PATH, PATH]} to make them one program, or make each a variant");
        }
        *source = rank > best ? paths : *source;
        best = rank > best ? rank : best;
    }
    return true;
}

bool section_backends(struct arena *arena, const struct node *section, bool *chosen,
                      struct error *error) {
    const struct node *node = node_get(section, "backend"), *names = node_as_list(arena, node);
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        chosen[backend] = !node;
    struct errors errors = {.error = error};
    EACH(name, names->items) {
        int backend = 0;
        if (errors_try(&errors,
                       node_choice(*name, backend_names(arena), "backend", &backend, error)))
            chosen[backend] = true;
    }
    /* After a mistake, any backend may have been meant. */
    for (enum backend_id backend = 0; errors.found && backend < BACKEND_COUNT; backend++)
        chosen[backend] = true;
    return errors_finish(&errors);
}

/* Launches and names are inherited through scopes, not here. */
static const struct node *step_section(struct arena *arena, const struct node *outer,
                                       const struct node *own) {
    static const char *const inherited[] = {"source",   "kernel", "args", "flags",  "libs",
                                            "compiler", "stream", "name", "arrays", "device"};
    struct node *base = node_new(arena, NODE_MAP, own->at);
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        if (node_entry(outer, inherited[i]))
            LIST_ADD(arena, base->entries, *node_entry(outer, inherited[i]));
    return section_merge(arena, base, own);
}

static const struct language *language_of(enum backend_id backend, const struct node *source) {
    return backend_language(backends[backend], source ? source_last_path(source)->text : "");
}

/* Python runs on a device as a call, unless it is a Triton kernel. */
static void choose_language(const char *folder, enum backend_id backend, struct step *step) {
    step->language = language_of(step->source_backend, step->paths)->id;
    if (step->language != LANGUAGE_PYTHON || backends[backend]->kernels_are_host_code)
        return;
    if (step->kind == OPERATION_KERNEL && step->paths &&
        python_is_triton(folder, step->section, source_last_path(step->paths)->text))
        step->language = LANGUAGE_TRITON;
    else
        step->kind = OPERATION_CALL;
}

/* Fills in the tree below a step that has its sections. Clears *runs if a source is missing. */
static bool build_tree(struct arena *arena, const char *folder, enum backend_id backend,
                       struct step *step, bool *runs, struct error *error) {
    const struct node *steps = node_get(step->own, "steps");
    step->is_group = steps != NULL;
    step->kind = node_get(step->own, "copy")   ? OPERATION_COPY
                 : node_get(step->own, "call") ? OPERATION_CALL
                                               : OPERATION_KERNEL;
    step->source_backend = backend;
    step->language = backends[backend]->languages[0]->id;
    if (steps) {
        LIST_EXPECT(arena, step->steps, steps->items.count);
        EACH(own, steps->items) {
            struct step inner = {step_section(arena, step->section, *own), .own = *own};
            if (!build_tree(arena, folder, backend, &inner, runs, error))
                return false;
            LIST_ADD(arena, step->steps, inner);
        }
    }
    if (!step_has_program(step))
        return true;
    int memory = MEMORY_DEVICE, arrays = ARRAYS_NUMPY;
    if (!node_choice(field_get(arena, step->own, step_fields, "memory"), STRINGS(memory_names),
                     "memory", &memory, error) ||
        !node_choice(field_get(arena, step->section, step_fields, "arrays"),
                     STRINGS(array_library_names), "array library", &arrays, error) ||
        !section_source(arena, folder, step->section, backend, &step->paths, error))
        return false;
    step->arrays = (enum array_library)arrays;
    step->takes_host_memory = memory == MEMORY_HOST;
    if (step->kind == OPERATION_CALL &&
        !(step->paths && language_of(backend, step->paths)->has_host_code)) {
        step->source_backend = BACKEND_CPU;
        if (!section_source(arena, folder, step->section, BACKEND_CPU, &step->paths, error))
            return false;
    }
    choose_language(folder, backend, step);
    *runs &= step->paths != NULL;
    return true;
}

/* Whether the section's `backend` has it. Another function reports the mistakes there. */
static bool asks_for(const struct node *section, enum backend_id backend) {
    struct arena arena = {0};
    struct error unused;
    bool chosen[BACKEND_COUNT];
    bool asks = node_get(section, "backend") &&
                section_backends(&arena, section, chosen, &unused) && chosen[backend];
    arena_release(&arena);
    return asks;
}

/* Whether all of the code is Python that works on the host. */
static bool is_host_python(const struct step *step) {
    if (step->is_group)
        return LIST_ANY(inner, step->steps, inner->kind != OPERATION_COPY) &&
               !LIST_ANY(inner, step->steps,
                         inner->kind != OPERATION_COPY && !is_host_python(inner));
    return step->language == LANGUAGE_PYTHON && step->source_backend == BACKEND_CPU;
}

/* Copies and C calls run anywhere, so the section's own sources decide, if any of them will do. */
bool section_runs_on(const char *folder, const struct node *section, bool *runs,
                     struct error *error) {
    bool is_named[BACKEND_COUNT], must_be_named[BACKEND_COUNT], any_named_runs = false;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        struct arena arena = {0};
        const struct node *source;
        struct step root = {section, .own = section};
        runs[backend] = true;
        bool ok = section_source(&arena, folder, section, backend, &source, error) &&
                  build_tree(&arena, folder, backend, &root, &runs[backend], error);
        must_be_named[backend] =
            backends[backend]->must_be_named || (backend != BACKEND_CPU && is_host_python(&root));
        arena_release(&arena);
        if (!ok)
            return false;
        is_named[backend] = source != NULL;
        any_named_runs |= runs[backend] && is_named[backend];
    }
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++)
        runs[backend] &=
            is_named[backend] ||
            (!any_named_runs && (!must_be_named[backend] || asks_for(section, backend)));
    return true;
}

static void list_steps(struct symbols *symbols, struct task *task, struct step *step) {
    LIST_ADD(symbols->arena, task->all, step);
    step->task = (enum scope)task->root.scope;
    EACH(inner, step->steps) {
        inner->scope = symbols_add_scope(symbols, step->scope);
        list_steps(symbols, task, inner);
    }
}

static bool inherits_kernel(const struct step *group) {
    EACH(step, group->steps) {
        const struct node *own = node_get(step->own, "kernel");
        if (step->kind != OPERATION_COPY && !node_get(step->own, "call") && !(own && own->text) &&
            (!step->is_group || inherits_kernel(step)))
            return true;
    }
    return false;
}

/* A variant's `kernel` must run. Otherwise the variant would repeat the top level's steps. */
static bool check_kernel_runs(const struct variant *variant, const struct step *root,
                              struct error *error) {
    const struct node *own =
        root->scope == SCOPE_CASE ? variant->own : node_get(variant->own, scope_keys[root->scope]);
    const struct node *kernel = node_get(own, "kernel");
    if (!kernel || !root->is_group || root->section->is_incomplete || node_get(own, "steps") ||
        inherits_kernel(root))
        return true;
    error_at(error, kernel->at, "this kernel would not run: the top level's steps or call do");
    return error_hint(error, "to run it in their place, add 'steps: ~' beside it");
}

static bool target_list_steps(struct target *target, struct task *task, struct error *error) {
    bool runs = true;
    if (!build_tree(target->symbols.arena, target->experiment->folder, task->backend, &task->root,
                    &runs, error))
        return false;
    list_steps(&target->symbols, task, &task->root);
    return check_kernel_runs(target->variant, &task->root, error);
}

/* Whether an auxiliary task inherits the variant's args in place of the top level's. */
static bool takes_variants_args(const struct target *target, const char *key) {
    const struct node *own = target->variant->own, *buffers = node_get(own, "buffers");
    bool removes_buffer = false;
    if (buffers)
        EACH(entry, buffers->entries)
            removes_buffer |= entry->value->kind == NODE_NULL;
    return removes_buffer || node_get(own, key) || !node_get(target->experiment->root, "args");
}

/* An auxiliary task at the top level inherits from there, whatever a variant does to its own
 * kernel. Otherwise each variant would be checked against itself. */
static const struct node *auxiliary_section(struct target *target, const char *key,
                                            const struct node *own) {
    static const char *const inherited[] = {"source", "kernel", "args", "libs", "arrays"};
    struct arena *arena = target->symbols.arena;
    const struct node *root = target->experiment->root, *variant = target->variant->section;
    const struct node *base = node_new(arena, NODE_MAP, own->at);
    for (size_t i = 0; i < COUNT_OF(inherited); i++) {
        bool is_variants = !node_get(root, key) ||
                           (string_equal(inherited[i], "args") && takes_variants_args(target, key));
        const struct entry *entry = node_entry(is_variants ? variant : root, inherited[i]);
        /* Such a task runs on the host unless it names a backend, and CuPy has no arrays there. */
        if (entry && (!python_entry_is_cupy(entry) || node_get(own, "backend")))
            base = node_with(arena, base, entry->key, entry->value);
    }
    return section_merge(arena, base, own);
}

/* An auxiliary task prefers a C source unless it has a launch, and next the case's own backend. */
static bool choose_backend(struct target *target, const char *key, struct task *task,
                           struct error *error) {
    struct arena *arena = target->symbols.arena;
    const struct node *section = task->root.section, *launch = node_get(section, "launch");
    const char *folder = target->experiment->folder;
    bool allowed[BACKEND_COUNT], runs[BACKEND_COUNT];
    if (!section_backends(arena, section, allowed, error) ||
        !section_runs_on(folder, section, runs, error))
        return false;
    bool has_grid = node_get(launch, "items") || node_get(launch, "grid");
    const struct node *steps = node_as_list(arena, node_get(section, "steps"));
    EACH(step, steps->items)
        has_grid |= node_get(*step, "launch") != NULL;
    int best = 0;
    for (enum backend_id backend = 0; backend < BACKEND_COUNT; backend++) {
        const struct node *named;
        if (!section_source(arena, folder, task->root.own, backend, &named, error))
            return false;
        int merit = 1 + (backend == target_backend(target)) +
                    2 * (backends[backend]->has_grids == has_grid) + 4 * (named != NULL);
        if (runs[backend] && allowed[backend] && merit > best) {
            best = merit;
            task->backend = backend;
        }
    }
    if (best)
        return true;
    error_at(error, task->root.own->at, "the %s has no source", key);
    error_hint(error, "add one, as in {source: %s.c}", key);
    return python_hint_arrays(section, error);
}

static bool check_is_on_host(const struct node *own, struct error *error) {
    const struct node *backend = node_get(own, "backend");
    if (!backend || !backend->text || string_equal(backend->text, backends[BACKEND_CPU]->name))
        return true;
    error_at(error, backend->at, "a check always runs on the host");
    return error_hint(error, "remove its 'backend'");
}

static bool check_is_one_function(const struct task *task, struct error *error) {
    const struct node *own = task->root.own, *steps = node_get(own, "steps");
    return (backends[task->backend]->kernels_are_host_code && !node_get(own, "launch") &&
            (!steps || (steps->items.count == 1 && node_get(steps->items.items[0], "call")))) ||
           error_at(error, own->at,
                    "a check is one C, C++ or Python function on the host, and has no launch");
}

/* Calls on host memory need no device, even if their source is for one. */
static void prefer_host(struct task *task) {
    EACH(step, task->all)
        if (!(*step)->is_group && !(*step)->takes_host_memory)
            return;
    task->backend = BACKEND_CPU;
}

/* An auxiliary task with an error is left out. */
static void choose_auxiliary(struct target *target, enum scope scope, struct errors *errors) {
    const char *key = scope_keys[scope];
    const struct node *own = node_get(target->variant->section, key);
    struct task *task = &target->tasks[scope];
    if (!own || own->is_incomplete)
        return;
    task->root = (struct step){auxiliary_section(target, key, own), own, .scope = scope};
    if (!errors_try(errors,
                    (scope != SCOPE_CHECK || check_is_on_host(own, errors->error)) &&
                        choose_backend(target, key, task, errors->error) &&
                        (scope != SCOPE_CHECK || check_is_one_function(task, errors->error)) &&
                        target_list_steps(target, task, errors->error)))
        *task = (struct task){0};
    else
        prefer_host(task);
}

void target_choose_tasks(struct target *target, enum backend_id backend, struct errors *errors) {
    const struct node *section = target->variant->section;
    struct task *task = &target->tasks[SCOPE_CASE];
    *task = (struct task){backend, .root = {section, section}};
    if (!errors_try(errors, target_list_steps(target, task, errors->error)))
        *task = (struct task){.backend = backend};
    for (enum scope scope = SCOPE_SETUP; scope < SCOPE_COUNT; scope++)
        choose_auxiliary(target, scope, errors);
}
