#include "plan/paths.h"

#include "plan/inputs/flags.h"

/* Of one template. Flags are mostly numbers, and with each value the source is read anew. */
enum { MOST_PATHS = 100000, MOST_FLAGS = 100 };

static const char *fill(struct walk *walk, struct arena *arena, const struct template *template,
                        struct error *error) {
    return template_fill(arena, template, &walk->branch->family.point, BACKEND_COUNT, error);
}

static string_list fill_all(struct walk *walk, struct arena *arena, template_list templates,
                            struct error *error) {
    string_list texts = {0};
    EACH(template, templates) {
        const char *text = template_fill_flag(arena, template, &walk->branch->family.point, error);
        LIST_ADD(arena, texts, text ? text : "");
    }
    return texts;
}

static bool see_source(void *context, struct walk *walk, struct error *error) {
    const struct step *step = context;
    struct arena arena = {0};
    struct program program = {
        .source = fill(walk, &arena, &step->source, error),
        .flags = flags_arrange(&arena, fill_all(walk, &arena, step->flags, error)),
        .libs = flags_arrange_libs(&arena, fill_all(walk, &arena, step->libs, error))};
    if (program.source)
        files_source(&walk->plan->files, &program, step->source.at, error);
    arena_release(&arena);
    return true;
}

static bool see_data(void *template, struct walk *walk, struct error *error) {
    struct arena arena = {0};
    const char *path = fill(walk, &arena, template, error);
    if (path)
        files_header(&walk->plan->files, path, error);
    arena_release(&arena);
    return true;
}

static void explore(struct walk *walk, const struct template *template, struct tour tour) {
    if (template->parts.count < 2)
        return;
    const struct symbols *symbols = &walk->branch->family.symbols;
    bool *named = symbols_new_set(symbols);
    struct error unused; /* the case that has the mistake reports it */
    template_mark(template, symbols, named);
    walk_skip(walk, named);
    walk_run(walk, tour, &unused);
    walk_skip(walk, NULL);
}

static void explore_step(struct walk *walk, struct step *step) {
    struct tour tour = {WALK_IN_ORDER, MOST_PATHS, see_source, .context = step};
    explore(walk, &step->source, tour);
    tour.effort = MOST_FLAGS;
    EACH(flag, step->flags)
        explore(walk, flag, tour);
    EACH(lib, step->libs)
        explore(walk, lib, tour);
}

static void explore_data(struct walk *walk, struct template *path) {
    explore(walk, path, (struct tour){WALK_IN_ORDER, MOST_PATHS, see_data, .context = path});
}

void paths_explore(struct walk *walk) {
    const struct family *family = &walk->branch->family;
    if (!branch_has_points(walk->branch))
        return;
    EACH(level, walk->levels)
        level->pin = UNPINNED;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        EACH(step, family->tasks[scope].all)
            if (step_has_program(*step))
                explore_step(walk, *step);
    EACH(buffer, family->buffers) {
        explore_data(walk, &buffer->file);
        explore_data(walk, &buffer->expected);
    }
}
