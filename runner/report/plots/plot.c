#include "report/plots/plot.h"

#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "report/plots/style.h"

enum { ONE = NODE_SCALAR, SOME = NODE_SCALAR | NODE_LIST };

const struct field plot_fields[] = {
    {"kind", ONE, "line", "line, bar, heatmap, samples, breakdown or roofline", 0},
    {"x", ONE, NULL, "an expression over the results' columns", 0},
    {"y", ONE, "time_us", "an expression over the results' columns", 0},
    {"z", ONE, "time_us", "the expression that a heatmap shows as colour", 0},
    {"by", SOME, NULL, "the columns whose values each get a line or a colour", 0},
    {"per", SOME, NULL, "the columns whose values each get a figure", 0},
    {"panels", SOME, NULL, "the columns whose values each get a panel of one figure", 0},
    {"upright", ONE, "false", "true for vertical bars, or false", 0},
    {"mean", ONE, "none", "geometric for a last group of bars, or none", 0},
    {"x_range", NODE_LIST, NULL, "the ends of the axis, such as [0, 100] or [0, auto]", 0},
    {"y_range", NODE_LIST, NULL, "the ends of the axis, such as [0, 100] or [0, auto]", 0},
    {"style", NODE_MAP, NULL, "a map such as {width: 3.3in, size: 8, mono: true}", 0},
    {"log", SOME, NULL, "a list of the logarithmic axes, such as [x, y]", 0},
    {"parts", SOME, NULL, "what a breakdown shows of compile, upload, steps and download", 0},
    {"cases", ONE, NULL, "a condition that selects cases", 0},
    {"title", ONE, NULL, "text above the figure", 0},
    {"name", ONE, NULL, "the name of the figure's files", 0},
    {"x_label", ONE, NULL, "text beside the axis", 0},
    {"y_label", ONE, NULL, "text beside the axis", 0},
    {"z_label", ONE, NULL, "text beside the colour scale", 0},
    {"template", ONE, NULL, "the path of a gnuplot script", 0},
    {0},
};

const char *const part_names[PART_COUNT] = {"compile", "upload", "steps", "download"};

struct plot roofline_plot(const struct dataset *data) {
    struct plot plot = {
        CHART_ROOFLINE, .x.dimension = {"arithmetic intensity (FLOP/byte)", .scaling = SCALING_LOG},
        .value = quantity_of_measure(data, COLUMN_GFLOP_PER_S), .per = dataset_device_keys(data)};
    plot.value.dimension.scaling = SCALING_LOG;
    return plot;
}

static bool require(const struct node *node, const char *key, const char *kind,
                    struct error *error) {
    if (node_get(node, key))
        return true;
    error_at(error, node->at, "a %s plot needs '%s'", kind, key);
    return error_hint(error, "name an axis, such as %s: block", key);
}

static bool check_keys(const struct node *node, enum chart_kind kind, struct error *error) {
    static const char *const refused[CHART_PLOT_KINDS][9] = {
        [CHART_LINE] = {"z", "z_label", "parts", "upright", "mean"},
        [CHART_BAR] = {"z", "z_label", "parts", "x_range"},
        [CHART_HEATMAP] = {"by", "parts", "upright", "mean", "x_range", "y_range"},
        [CHART_SAMPLES] = {"z", "z_label", "parts", "upright", "mean", "x_range"},
        [CHART_BREAKDOWN] = {"y", "z", "z_label", "by", "log", "upright", "mean", "x_range"},
        [CHART_ROOFLINE] = {"x", "y", "z", "z_label", "log", "parts", "upright", "mean"},
    };
    const char *name = chart_kind_names[kind], *y = node_get_text(node, "y");
    for (const char *const *key = refused[kind]; *key; key++)
        if (node_get(node, *key))
            return error_at(error, node_entry(node, *key)->key->at, "a %s plot has no '%s'", name,
                            *key) ||
                   (kind == CHART_BAR && string_equal(*key, "x_range") &&
                    error_hint(error, "its values are y, whichever way the bars point"));
    if (kind == CHART_SAMPLES && y && !string_equal(y, "time_us"))
        return error_at(error, node_get(node, "y")->at, "a samples plot shows only time_us");
    return ((kind != CHART_LINE && kind != CHART_HEATMAP) || require(node, "x", name, error)) &&
           (kind != CHART_HEATMAP || require(node, "y", name, error));
}

static bool read_end(struct arena *arena, const struct node *node, double *end, bool *is_set,
                     struct error *error) {
    struct value value;
    *is_set = node->kind != NODE_NULL && !string_equal(node->text, "auto");
    if (!*is_set)
        return true;
    if (!node_check_code(node, error) || !expr_constant(arena, node->text, node->at, &value, error))
        return false;
    *end = value_real(value);
    return value_is_number(value) || error_at(error, node->at, "expected a number, or auto");
}

static bool read_range(struct arena *arena, const struct node *node, struct dimension *dimension,
                       struct error *error) {
    if (!node)
        return true;
    if (node->items.count != 2)
        return error_at(error, node->at, "a range has two ends, such as [0, 100] or [0, auto]");
    return read_end(arena, node->items.items[0], &dimension->low, &dimension->has_low, error) &&
           read_end(arena, node->items.items[1], &dimension->high, &dimension->has_high, error) &&
           (!dimension->has_low || !dimension->has_high || dimension->low < dimension->high ||
            error_at(error, node->at, "a range's first end must be below its second"));
}

static bool read_quantity(const struct dataset *data, const struct node *node, const char *key,
                          enum use use, struct quantity *quantity, struct error *error) {
    struct arena *arena = data->arena;
    /* A quantity that the kind of plot has already set takes no default. */
    const struct node *written = quantity->expr ? NULL : field_get(arena, node, plot_fields, key);
    if (!quantity_read(data, written, use, quantity, error))
        return false;
    const char *label = node_get_text(node, arena_format(arena, "%s_label", key));
    quantity->dimension.label = label ? label : quantity->dimension.label;
    return read_range(arena, node_get(node, arena_format(arena, "%s_range", key)),
                      &quantity->dimension, error);
}

static bool read_log(const struct dataset *data, const struct node *node, struct plot *plot,
                     struct error *error) {
    static const char *const names[] = {"x", "y", "z"};
    if (!node)
        return true;
    /* Only a line has a scale along x; the other kinds give each value equal room. */
    string_list allowed = {(const char **)names, 2, 0};
    if (plot->kind != CHART_LINE)
        allowed = (string_list){(const char **)names + 1 + (plot->kind == CHART_HEATMAP), 1, 0};
    plot->x.dimension.scaling = plot->value.dimension.scaling = SCALING_LINEAR;
    const struct node *list = node_as_list(data->arena, node);
    EACH(item, list->items) {
        int choice;
        if (!node_choice(*item, STRINGS(names), "axis", &choice, error))
            return false;
        if (strings_find(allowed, names[choice]) < 0) {
            error_at(error, (*item)->at, "a %s plot gives each value of %s equal room",
                     chart_kind_names[plot->kind], names[choice]);
            return error_hint(error, "only %s can be logarithmic here",
                              strings_join(data->arena, allowed, " and "));
        }
        (choice ? &plot->value : &plot->x)->dimension.scaling = SCALING_LOG;
    }
    return true;
}

static bool read_parts(struct arena *arena, const struct node *node, unsigned *parts,
                       struct error *error) {
    const struct node *list = node_as_list(arena, node);
    *parts = node ? 0 : PARTS_ALL;
    EACH(item, list->items) {
        int part;
        if (!node_choice(*item, STRINGS(part_names), "part", &part, error))
            return false;
        *parts |= 1U << part;
    }
    return *parts || error_at(error, list->at, "a breakdown plot needs at least one part");
}

static bool read_plot(const struct dataset *data, const struct node *node, struct style style,
                      struct plot *plot, struct error *error) {
    const string_list kinds = {(const char **)chart_kind_names, CHART_PLOT_KINDS, 0};
    int kind;
    if (!fields_check(node, plot_fields, "a plot", 0, error) ||
        !node_choice(field_get(data->arena, node, plot_fields, "kind"), kinds, "kind of plot",
                     &kind, error) ||
        !check_keys(node, (enum chart_kind)kind, error))
        return false;
    *plot =
        kind == CHART_ROOFLINE ? roofline_plot(data) : (struct plot){.kind = (enum chart_kind)kind};
    plot->at = node->at;
    plot->style = style;
    plot->name = node_get_text(node, "name");
    plot->title = node_get_text(node, "title");
    const struct node *per = node_get(node, "per");
    bool is_heatmap = plot->kind == CHART_HEATMAP;
    return read_quantity(data, node, "x", USE_ANY, &plot->x, error) &&
           read_quantity(data, node, "y", is_heatmap ? USE_ANY : USE_NUMBER,
                         is_heatmap ? &plot->y : &plot->value, error) &&
           (!is_heatmap || read_quantity(data, node, "z", USE_NUMBER, &plot->value, error)) &&
           read_log(data, node_get(node, "log"), plot, error) &&
           read_parts(data->arena, node_get(node, "parts"), &plot->parts, error) &&
           dataset_keys(data, node_get(node, "by"), &plot->by, error) &&
           (!per || dataset_keys(data, per, &plot->per, error)) &&
           dataset_keys(data, node_get(node, "panels"), &plot->panels, error) &&
           node_boolean(node_get(node, "upright"), &plot->is_upright, error) &&
           mean_read(node, &plot->has_mean, error) &&
           style_read(node_get(node, "style"), &plot->style, error) &&
           dataset_read_expr(data, node_get(node, "cases"), USE_CONDITION, &plot->cases, error) &&
           describe_check_title(data, node_get(node, "title"), error);
}

static bool read_template(struct analysis_spec *spec, const struct node *node, struct plot *plot,
                          struct error *error) {
    if (!node)
        return true;
    const char *path = analysis_spec_find_file(spec, node, error);
    struct text contents = {0};
    bool ok = path && file_read(path, &contents, error);
    plot->template = text_finish(&contents, spec->data->arena);
    return ok;
}

bool plots_read(struct analysis_spec *spec, struct style style, plot_list *plots,
                struct error *error) {
    const struct node *list =
        node_as_list(spec->data->arena, node_get(spec->experiment->root, "plots"));
    struct errors errors = {.error = error};
    EACH(item, list->items) {
        struct plot plot;
        if (errors_try(&errors, read_plot(spec->data, *item, style, &plot, error) &&
                                    read_template(spec, node_get(*item, "template"), &plot, error)))
            LIST_ADD(spec->data->arena, *plots, plot);
    }
    return errors_finish(&errors);
}
