#include "analysis/spec.h"

#include "analysis/dataset/describe.h"
#include "base/file.h"

struct spec_reader {
    const struct dataset *data;
    const struct experiment *experiment;
    struct report_spec *spec;
};

/* An absolute path would not lead to the copy under inputs/, so the folder could not be moved. */
static const char *find_file(const struct spec_reader *reader, const struct node *node,
                             struct error *error) {
    struct arena *arena = reader->data->arena;
    const char *path = path_join(arena, path_folder(arena, reader->experiment->path), node->text);
    if (*node->text == '/') {
        error_at(error, node->at, "this path must be relative to the experiment file");
        return NULL;
    }
    if (!file_exists(path)) {
        error_at(error, node->at, "there is no file %s", path);
        error_hint(error, "paths are relative to the experiment file");
        return NULL;
    }
    strings_add_once(arena, &reader->spec->files, node->text);
    return path;
}

static bool add_plot(const struct spec_reader *reader, const struct node *node,
                     struct error *error) {
    struct arena *arena = reader->data->arena;
    struct plot plot;
    if (!plot_read(reader->data, node, &plot, error) ||
        !describe_check_title(reader->data, node_get(node, "title"), error))
        return false;
    if (node_get(node, "template")) {
        const char *path = find_file(reader, node_get(node, "template"), error);
        struct text contents = {0};
        bool ok = path && file_read(path, &contents, error);
        plot.template = text_finish(&contents, arena);
        if (!ok)
            return false;
    }
    LIST_ADD(arena, reader->spec->plots, plot);
    return true;
}

static bool add_claim(const struct spec_reader *reader, const struct node *node,
                      struct error *error) {
    struct claim claim;
    if (!claim_read(reader->data, node, &claim, error) ||
        !describe_check_title(reader->data, node_get(node, "says"), error))
        return false;
    LIST_ADD(reader->data->arena, reader->spec->claims, claim);
    return true;
}

static bool add_published(const struct spec_reader *reader, const struct node *node,
                          struct error *error) {
    if (!fields_check(node, published_fields, "a published table", 0, error))
        return false;
    const char *path = find_file(reader, node_get(node, "table"), error);
    struct published published;
    if (!path || !published_read(reader->data, node, path, &published, error))
        return false;
    LIST_ADD(reader->data->arena, reader->spec->published, published);
    return true;
}

static void add_each(const struct spec_reader *reader, const char *key,
                     bool (*add)(const struct spec_reader *, const struct node *, struct error *),
                     struct errors *errors) {
    const struct node *list =
        node_as_list(reader->data->arena, node_get(reader->experiment->root, key));
    EACH(item, list->items)
        errors_try(errors, add(reader, *item, errors->error));
}

bool report_spec_read(const struct dataset *data, const struct experiment *experiment,
                      struct report_spec *spec, struct error *error) {
    *spec = (struct report_spec){.names_plots = node_get(experiment->root, "plots")};
    struct spec_reader reader = {data, experiment, spec};
    struct errors errors = {.error = error};
    errors_try(&errors, describe_check_title(data, node_get(experiment->root, "title"), error));
    add_each(&reader, "plots", add_plot, &errors);
    add_each(&reader, "claims", add_claim, &errors);
    add_each(&reader, "published", add_published, &errors);
    return errors_finish(&errors);
}

bool report_spec_judge(const struct dataset *data, const struct report_spec *spec,
                       struct claim_results *claims, published_matches *matches,
                       struct error *error) {
    struct error later;
    bool ok = true;
    EACH(claim, spec->claims)
        ok &= claim_judge(data, claim, claims, ok ? error : &later);
    EACH(published, spec->published)
        ok &= published_judge(data, published, matches, claims, ok ? error : &later);
    return ok;
}

bool report_spec_charts(const struct dataset *data, const struct report_spec *spec,
                        const char *title, chart_list *charts, struct figure_set *figures,
                        struct error *error) {
    if (!spec->names_plots)
        return plot_choose(data, title, charts, error);
    struct error later;
    bool ok = true;
    EACH(plot, spec->plots) {
        size_t before = charts->count;
        ok &= plot_charts(data, plot, data->rows, title, charts, ok ? error : &later);
        if (ok && charts->count == before)
            LIST_ADD(figures->arena, figures->skip_reasons,
                     arena_format(figures->arena, "the plot on line %u has no cases to draw%s",
                                  plot->at.line,
                                  plot->kind == CHART_ROOFLINE
                                      ? "; a roofline needs the bytes and flops of 'work'"
                                      : ""));
    }
    return ok;
}
