#include "plan/paths.h"

#include "plan/inputs/flags.h"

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
