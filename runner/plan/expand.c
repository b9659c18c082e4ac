#include "plan/expand.h"

#include "plan/cases/count.h"
#include "plan/inputs/flags.h"

enum { CHECKED_WHEN_COUNTING = 1000 };

static const uint64_t MAX_COMBINATIONS = 1000000000;

struct expansion {
    struct plan *plan;
    bool keeps;
    size_t count, count_before_branch;
    double least_cases;
};

static bool too_many(const struct case_iterator *iterator, const char *what, struct error *error) {
    const struct axis_cursor *widest = NULL;
    EACH(cursor, iterator->cursors)
        widest = widest && widest->rows.count >= cursor->rows.count ? widest : cursor;
    error_at(error, widest ? widest->axis->at : iterator->plan->experiment->root->at,
             "the axes give over %s, the limit for a sweep", what);
    return error_hint(error, "narrow them, or try only some cases, as in "
                             "search: {strategy: local, cases: 200}");
}

static bool too_many_cases(const struct case_iterator *iterator, struct error *error) {
    return too_many(iterator, "10 million cases", error);
}

static bool too_many_combinations(const struct case_iterator *iterator, struct error *error) {
    return too_many(iterator, "a billion combinations before 'where'", error);
}

/* Counting up to a limit can take a minute, so what is clearly past one is refused at a glance. */
static bool refuse_clearly_too_many(struct expansion *expansion, struct case_iterator *iterator,
                                    struct error *error) {
    double product = 1;
    EACH(cursor, iterator->cursors)
        product *= cursor->is_fixed ? (double)cursor->rows.count : 1;
    if (product > (double)MAX_COMBINATIONS)
        return too_many_combinations(iterator, error);
    struct case_count size;
    if (!case_count_near_limits(iterator, MAX_CASES - expansion->least_cases,
                                (double)MAX_COMBINATIONS, &size, error))
        return false;
    if ((expansion->least_cases += size.least_cases) > MAX_CASES)
        return too_many_cases(iterator, error);
    return size.least_combinations <= (double)MAX_COMBINATIONS ||
           too_many_combinations(iterator, error);
}

static bool add_case(void *context, struct case_iterator *iterator, struct error *error) {
    struct expansion *expansion = context;
    if (++expansion->count > MAX_CASES)
        return too_many_cases(iterator, error);
    if (expansion->keeps)
        return plan_add_case(iterator->plan, iterator->branch, error);
    return expansion->count - expansion->count_before_branch > CHECKED_WHEN_COUNTING ||
           plan_check_case(iterator->plan, iterator->branch, error);
}

static bool list_branch(struct expansion *expansion, struct case_iterator *iterator,
                        struct error *error) {
    struct iterate_options options = {ITERATE_IN_ORDER, MAX_COMBINATIONS + 1, add_case,
                                      .context = expansion};
    expansion->count_before_branch = expansion->count;
    return case_iterator_run(iterator, options, error) &&
           (!iterator->is_over || too_many_combinations(iterator, error));
}

/* As after --only 'variant == other', which no axis can change. */
static bool may_have_cases(struct case_iterator *iterator, bool *may, struct error *error) {
    case_iterator_skip(iterator, symbols_new_set(&iterator->branch->target.symbols));
    bool ok =
        case_iterator_run(iterator, (struct iterate_options){ITERATE_IN_ORDER, .effort = 1}, error);
    *may = iterator->cases.count > 0;
    case_iterator_skip(iterator, NULL);
    return ok;
}

static bool each_branch(struct expansion *expansion,
                        bool (*action)(struct expansion *, struct case_iterator *, struct error *),
                        struct error *error) {
    struct plan *plan = expansion->plan;
    bool ok = true;
    EACH(branch, plan->branches)
        for (size_t device_set = 0; ok && device_set < plan->device_sets.count; device_set++) {
            struct case_iterator iterator;
            bool may = false;
            if (!plan_device_set_runs(plan, device_set, *branch))
                continue;
            ok = case_iterator_init(&iterator, plan, *branch, device_set, error) &&
                 may_have_cases(&iterator, &may, error) &&
                 (!may || action(expansion, &iterator, error));
            case_iterator_release(&iterator);
        }
    return ok;
}

bool plan_count(struct plan *plan, size_t *count, struct error *error) {
    struct expansion expansion = {.plan = plan};
    bool ok = each_branch(&expansion, refuse_clearly_too_many, error) &&
              each_branch(&expansion, list_branch, error);
    *count = expansion.count;
    return ok;
}

bool plan_expand(struct plan *plan, struct error *error) {
    size_t count;
    /* Counting first refuses too many cases before any memory goes to them. */
    return plan_count(plan, &count, error) &&
           each_branch(&(struct expansion){plan, .keeps = true}, list_branch, error);
}

/* Of one template. Flags are mostly numbers, and with each value the source is read anew. */
enum { MAX_PATHS = 100000, MAX_FLAGS = 100 };

static const char *fill(struct case_iterator *iterator, struct arena *arena,
                        const struct template *template, struct error *error) {
    return template_fill(arena, template, &iterator->branch->target.bindings, BACKEND_COUNT, error);
}

static string_list fill_all(struct case_iterator *iterator, struct arena *arena,
                            template_list templates, struct error *error) {
    string_list texts = {0};
    EACH(template, templates) {
        const char *text =
            template_fill_flag(arena, template, &iterator->branch->target.bindings, error);
        LIST_ADD(arena, texts, text ? text : "");
    }
    return texts;
}

static bool see_source(void *context, struct case_iterator *iterator, struct error *error) {
    const struct step *step = context;
    struct arena arena = {0};
    struct program program = {
        .source = fill(iterator, &arena, &step->source, error),
        .flags = flags_arrange(&arena, fill_all(iterator, &arena, step->flags, error)),
        .libs = flags_arrange_libs(&arena, fill_all(iterator, &arena, step->libs, error))};
    if (program.source)
        files_source(&iterator->plan->files, &program, step->source.at, error);
    arena_release(&arena);
    return true;
}

static bool see_data(void *template, struct case_iterator *iterator, struct error *error) {
    struct arena arena = {0};
    const char *path = fill(iterator, &arena, template, error);
    if (path)
        files_header(&iterator->plan->files, path, error);
    arena_release(&arena);
    return true;
}

static void explore(struct case_iterator *iterator, const struct template *template,
                    struct iterate_options options) {
    if (template->parts.count < 2)
        return;
    const struct symbols *symbols = &iterator->branch->target.symbols;
    bool *named = symbols_new_set(symbols);
    struct error unused; /* the case that has the mistake reports it */
    template_mark(template, symbols, named);
    case_iterator_skip(iterator, named);
    case_iterator_run(iterator, options, &unused);
    case_iterator_skip(iterator, NULL);
}

static void explore_step(struct case_iterator *iterator, struct step *step) {
    struct iterate_options options = {ITERATE_IN_ORDER, MAX_PATHS, see_source, .context = step};
    explore(iterator, &step->source, options);
    options.effort = MAX_FLAGS;
    EACH(flag, step->flags)
        explore(iterator, flag, options);
    EACH(lib, step->libs)
        explore(iterator, lib, options);
}

static void explore_data(struct case_iterator *iterator, struct template *path) {
    explore(iterator, path,
            (struct iterate_options){ITERATE_IN_ORDER, MAX_PATHS, see_data, .context = path});
}

void paths_explore(struct case_iterator *iterator) {
    const struct target *target = &iterator->branch->target;
    if (!branch_has_bindings(iterator->branch))
        return;
    EACH(cursor, iterator->cursors)
        cursor->pin = UNPINNED;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, target->tasks[scope].all)
            if (step_has_program(*step))
                explore_step(iterator, *step);
    EACH(buffer, target->buffers) {
        explore_data(iterator, &buffer->file);
        explore_data(iterator, &buffer->expected);
    }
}
