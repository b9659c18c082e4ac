#include "analysis/spec.h"

#include "analysis/table/describe.h"
#include "base/file.h"

struct reading {
    const struct sheet *sheet;
    const struct experiment *experiment;
    struct agenda *agenda;
};

/* An absolute path would not lead to the copy under inputs/, so the folder could not be moved. */
static const char *find_file(const struct reading *reading, const struct node *node,
                             struct error *error) {
    struct arena *arena = reading->sheet->arena;
    const char *path = path_join(arena, path_folder(arena, reading->experiment->path), node->text);
    if (*node->text == '/') {
        error_at(error, node->at, "this path must be relative to the experiment file");
        return NULL;
    }
    if (!file_exists(path)) {
        error_at(error, node->at, "there is no file %s", path);
        error_hint(error, "paths are relative to the experiment file");
        return NULL;
    }
    strings_add_once(arena, &reading->agenda->files, node->text);
    return path;
}

static bool add_plot(const struct reading *reading, const struct node *node, struct error *error) {
    struct arena *arena = reading->sheet->arena;
    struct plot plot;
    if (!plot_read(reading->sheet, node, &plot, error) ||
        !describe_check_title(reading->sheet, node_get(node, "title"), error))
        return false;
    if (node_get(node, "template")) {
        const char *path = find_file(reading, node_get(node, "template"), error);
        struct text contents = {0};
        bool ok = path && file_read(path, &contents, error);
        plot.template = text_finish(&contents, arena);
        if (!ok)
            return false;
    }
    LIST_ADD(arena, reading->agenda->plots, plot);
    return true;
}

static bool add_claim(const struct reading *reading, const struct node *node, struct error *error) {
    struct claim claim;
    if (!claim_read(reading->sheet, node, &claim, error) ||
        !describe_check_title(reading->sheet, node_get(node, "says"), error))
        return false;
    LIST_ADD(reading->sheet->arena, reading->agenda->claims, claim);
    return true;
}

static bool add_published(const struct reading *reading, const struct node *node,
                          struct error *error) {
    if (!fields_check(node, published_fields, "a published table", 0, error))
        return false;
    const char *path = find_file(reading, node_get(node, "table"), error);
    struct published published;
    if (!path || !published_read(reading->sheet, node, path, &published, error))
        return false;
    LIST_ADD(reading->sheet->arena, reading->agenda->published, published);
    return true;
}

static void add_each(const struct reading *reading, const char *key,
                     bool (*add)(const struct reading *, const struct node *, struct error *),
                     struct errors *errors) {
    const struct node *list =
        node_as_list(reading->sheet->arena, node_get(reading->experiment->root, key));
    EACH(item, list->items)
        errors_try(errors, add(reading, *item, errors->error));
}

bool agenda_read(const struct sheet *sheet, const struct experiment *experiment,
                 struct agenda *agenda, struct error *error) {
    *agenda = (struct agenda){.names_plots = node_get(experiment->root, "plots")};
    struct reading reading = {sheet, experiment, agenda};
    struct errors errors = {.error = error};
    errors_try(&errors, describe_check_title(sheet, node_get(experiment->root, "title"), error));
    add_each(&reading, "plots", add_plot, &errors);
    add_each(&reading, "claims", add_claim, &errors);
    add_each(&reading, "published", add_published, &errors);
    return errors_finish(&errors);
}

bool agenda_judge(const struct sheet *sheet, const struct agenda *agenda, struct rulings *rulings,
                  encounter_list *encounters, struct error *error) {
    struct error later;
    bool ok = true;
    EACH(claim, agenda->claims)
        ok &= claim_judge(sheet, claim, rulings, ok ? error : &later);
    EACH(published, agenda->published)
        ok &= published_judge(sheet, published, encounters, rulings, ok ? error : &later);
    return ok;
}

bool agenda_charts(const struct sheet *sheet, const struct agenda *agenda, const char *title,
                   chart_list *charts, struct gallery *gallery, struct error *error) {
    if (!agenda->names_plots)
        return plot_choose(sheet, title, charts, error);
    struct error later;
    bool ok = true;
    EACH(plot, agenda->plots) {
        size_t before = charts->count;
        ok &= plot_charts(sheet, plot, sheet->rows, title, charts, ok ? error : &later);
        if (ok && charts->count == before)
            LIST_ADD(gallery->arena, gallery->excuses,
                     arena_format(gallery->arena, "the plot on line %u has no cases to draw%s",
                                  plot->at.line,
                                  plot->kind == CHART_ROOFLINE
                                      ? "; a roofline needs the bytes and flops of 'work'"
                                      : ""));
    }
    return ok;
}
