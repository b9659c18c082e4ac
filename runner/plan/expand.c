#include "plan/expand.h"

#include "plan/cases/count.h"
#include "plan/lower/program.h"

enum { CHECKED_WHEN_COUNTING = 1000 };

static const uint64_t MAX_COMBINATIONS = 1000000000;
static const char CASE_LIMIT[] = "10 million cases";
static const char COMBINATION_LIMIT[] = "a billion combinations before 'where'";

struct expansion {
    struct plan *plan;
    bool keeps;
    size_t count, count_before_target;
    double least_cases;
};

static bool too_many(const struct case_iterator *iterator, const char *what, struct error *error) {
    const struct axis_cursor *widest = NULL;
    EACH(cursor, iterator->cursors)
        widest = widest && widest->rows.count >= cursor->rows.count ? widest : cursor;
    error_at(error, widest ? widest->axis->at : iterator->current.target->experiment->root->at,
             "the axes give over %s, the limit for a sweep", what);
    return error_hint(error, "narrow them, or try only some cases, as in "
                             "search: {strategy: local, cases: 200}");
}

/* Counting up to a limit can take a minute, so an estimate refuses what is clearly past one. */
static bool refuse_clearly_too_many(struct expansion *expansion, struct case_iterator *iterator,
                                    struct error *error) {
    double product = 1;
    EACH(cursor, iterator->cursors)
        product *= cursor->is_fixed ? (double)cursor->rows.count : 1;
    if (product > (double)MAX_COMBINATIONS)
        return too_many(iterator, COMBINATION_LIMIT, error);
    struct case_count size;
    if (!case_count_near_limits(iterator, MAX_CASES - expansion->least_cases,
                                (double)MAX_COMBINATIONS, &size, error))
        return false;
    if ((expansion->least_cases += size.least_cases) > MAX_CASES)
        return too_many(iterator, CASE_LIMIT, error);
    return size.least_combinations <= (double)MAX_COMBINATIONS ||
           too_many(iterator, COMBINATION_LIMIT, error);
}

static bool add_case(void *context, struct case_iterator *iterator, struct error *error) {
    struct expansion *expansion = context;
    if (++expansion->count > MAX_CASES)
        return too_many(iterator, CASE_LIMIT, error);
    if (expansion->keeps)
        return plan_add_case(expansion->plan, &iterator->current, error);
    return expansion->count - expansion->count_before_target > CHECKED_WHEN_COUNTING ||
           plan_check_case(expansion->plan, &iterator->current, error);
}

static bool list_target(struct expansion *expansion, struct case_iterator *iterator,
                        struct error *error) {
    struct iterate_options options = {ITERATE_IN_ORDER, MAX_COMBINATIONS + 1, add_case,
                                      .context = expansion};
    expansion->count_before_target = expansion->count;
    return case_iterator_run(iterator, options, error) &&
           (!iterator->is_over || too_many(iterator, COMBINATION_LIMIT, error));
}

static bool each_target(struct expansion *expansion,
                        bool (*action)(struct expansion *, struct case_iterator *, struct error *),
                        struct error *error) {
    struct plan *plan = expansion->plan;
    bool ok = true;
    EACH(target, plan->targets)
        for (size_t device_set = 0; ok && device_set < plan->device_sets.count; device_set++) {
            struct case_iterator iterator;
            bool may = false;
            if (!plan_device_set_runs(plan, device_set, *target))
                continue;
            ok = case_iterator_init(&iterator, *target, plan_device_set(plan, device_set),
                                    plan->only, error) &&
                 case_iterator_may_have_cases(&iterator, &may, error) &&
                 (!may || action(expansion, &iterator, error));
            case_iterator_release(&iterator);
        }
    return ok;
}

bool plan_count(struct plan *plan, size_t *count, struct error *error) {
    struct expansion expansion = {.plan = plan};
    bool ok = each_target(&expansion, refuse_clearly_too_many, error) &&
              each_target(&expansion, list_target, error);
    *count = expansion.count;
    return ok;
}

bool plan_expand(struct plan *plan, struct error *error) {
    size_t count;
    /* Counting first refuses too many cases before any memory goes to them. */
    return plan_count(plan, &count, error) &&
           each_target(&(struct expansion){plan, .keeps = true}, list_target, error);
}

/* The most values of one template. Flags are mostly numbers, and each value rescans the source. */
enum { MAX_PATHS = 100000, MAX_FLAGS = 100 };

struct path_explorer {
    struct files *files;
    struct case_iterator *iterator;
    const struct step *step;     /* whose source is looked for, or NULL */
    const struct template *data; /* without a step: the path of a data file */
};

static bool visit_path(void *context, struct case_iterator *iterator, struct error *error) {
    const struct path_explorer *explorer = context;
    const struct step *step = explorer->step;
    struct bindings *bindings = &iterator->current.bindings;
    struct arena arena = {0};
    struct program program = {0};
    if (!step) {
        const char *path = template_fill(&arena, explorer->data, bindings, LANGUAGE_COUNT, error);
        if (path)
            files_header(explorer->files, path, error);
    } else if (program_fill_paths(&arena, step, bindings, &program, error)) {
        program_fill_flags(&arena, step, bindings, &program, error);
        files_source(explorer->files, &program, step->source.at, error);
    }
    arena_release(&arena);
    return true;
}

static void explore(struct path_explorer explorer, const struct template *template,
                    uint64_t effort) {
    if (template->parts.count < 2)
        return;
    struct case_iterator *iterator = explorer.iterator;
    const struct symbols *symbols = &iterator->current.target->symbols;
    bool *named = symbols_new_set(symbols);
    struct error unused; /* the case that has the mistake reports it */
    explorer.data = template;
    template_mark(template, symbols, named);
    case_iterator_skip(iterator, named);
    case_iterator_run(
        iterator,
        (struct iterate_options){ITERATE_IN_ORDER, effort, visit_path, .context = &explorer},
        &unused);
    case_iterator_skip(iterator, NULL);
}

static void explore_step(struct path_explorer explorer, const struct step *step) {
    explorer.step = step;
    explore(explorer, &step->source, MAX_PATHS);
    EACH(path, step->joined)
        explore(explorer, path, MAX_PATHS);
    EACH(flag, step->flags)
        explore(explorer, flag, MAX_FLAGS);
    EACH(lib, step->libs)
        explore(explorer, lib, MAX_FLAGS);
}

void paths_explore(struct files *files, struct case_iterator *iterator) {
    const struct target *target = iterator->current.target;
    struct path_explorer explorer = {files, .iterator = iterator};
    if (!iterator->current.has_values)
        return;
    EACH(cursor, iterator->cursors)
        cursor->pin = UNPINNED;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, target->tasks[scope].all)
            if (step_has_program(*step))
                explore_step(explorer, *step);
    EACH(buffer, target->buffers) {
        explore(explorer, &buffer->file, MAX_PATHS);
        explore(explorer, &buffer->expected, MAX_PATHS);
    }
}
