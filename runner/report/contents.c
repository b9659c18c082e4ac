#include "report/contents.h"

#include "analysis/baseline.h"
#include "analysis/dataset/combine.h"
#include "analysis/dataset/describe.h"
#include "report/history.h"
#include "report/plots/charts.h"
#include "report/plots/defaults.h"
#include "report/plots/progress.h"
#include "report/plots/style.h"
#include "report/published.h"

/* Two values of one column must not get the same name. */
static bool check_label(const struct dataset *data, const struct entry *entry,
                        struct error *error) {
    const char *label = entry->value->text;
    if (!label || !*label)
        return error_at(error, entry->key->at, "a label is a text, as in {naive: Baseline}");
    EACH(column, data->results->parameters) {
        const char **twin = LIST_FIND(word, column->words,
                                      !string_equal(*word, entry->key->text) &&
                                          string_equal(dataset_label(data, *word), label));
        if (twin && strings_find(column->words, entry->key->text) >= 0)
            return error_at(error, entry->value->at, "%s and %s would both be shown as '%s'",
                            entry->key->text, *twin, label);
    }
    return true;
}

bool presentation_read(struct presentation *presentation, struct results *results,
                       struct dataset *data, struct analysis_spec *spec, struct error *error) {
    const struct node *root = spec->experiment->root, *labels = node_get(root, "labels");
    struct errors errors = {.error = error};
    errors_try(&errors, baseline_apply(data, results, spec->experiment, NULL, error));
    presentation->data = *data;
    presentation->data.labels = labels;
    if (labels)
        EACH(entry, labels->entries)
            errors_try(&errors, check_label(&presentation->data, entry, error));
    spec->data = &presentation->data;
    errors_try(&errors, describe_check_title(data, node_get(root, "title"), error));
    errors_try(&errors, style_read(node_get(root, "style"), &presentation->style, error));
    errors_try(&errors, plots_read(spec, presentation->style, &presentation->plots, error));
    errors_try(&errors, table_specs_read(spec, &presentation->tables, error));
    spec->data = data;
    errors_try(&errors, analysis_spec_read(spec, error));
    return errors_finish(&errors);
}

static string_list descriptions_of(struct arena *arena, const struct experiment *experiment) {
    string_list descriptions = {0};
    if (node_get(experiment->root, "description"))
        LIST_ADD(arena, descriptions, node_get_text(experiment->root, "description"));
    EACH(variant, experiment->variants)
        if (node_get(variant->own, "description"))
            strings_format(arena, &descriptions, "%s: %s", variant->name,
                           node_get_text(variant->own, "description"));
    return descriptions;
}

bool report_judge(struct report *report, struct error *error) {
    struct dataset *data = &report->folder.data;
    const char *title = node_get_text(report->experiment.root, "title");
    report->title = title ? describe_title(data, data->rows, title) : report->title;
    report->descriptions = descriptions_of(data->arena, &report->experiment);
    struct analysis_spec spec = {.experiment = &report->experiment, .is_stored = true};
    report->is_read =
        presentation_read(&report->presentation, &report->folder.results, data, &spec, error);
    return report->is_read && analysis_judge(&report->analysis, &spec, error);
}

/* Of joined results, what ksweep shows unasked is each experiment's last run. */
static struct dataset latest_runs(const struct dataset *data) {
    struct dataset latest = *data;
    if (!data->results->is_of_many_runs)
        return latest;
    const struct column *experiment = dataset_column(data, "experiment"),
                        *run = dataset_column(data, "run");
    group_list groups = dataset_group(data, data->rows, (key_list){&experiment, 1, 0});
    latest.rows = (row_list){0};
    EACH(group, groups) {
        row_list own =
            dataset_alike(data, *group, group->items[group->count - 1], (key_list){&run, 1, 0});
        LIST_ADD_ALL(data->arena, latest.rows, own);
    }
    return latest;
}

static void add_table(struct report *report, const struct dataset *data,
                      const struct table_spec *spec, struct errors *errors) {
    struct pivot_table table;
    if (errors_try(errors, pivot_table_fill(data, spec, &table, errors->error)))
        LIST_ADD(data->arena, report->tables, table);
}

static void add_plot(struct report *report, const struct dataset *data, const struct plot *plot,
                     const char *title, chart_list *charts, struct errors *errors) {
    size_t before = charts->count;
    if (errors_try(errors, plot_charts(data, plot, data->rows, title, charts, errors->error)) &&
        charts->count == before)
        strings_format(
            report->figures.arena, &report->figures.skip_reasons,
            "the plot on line %u has no cases to draw%s", plot->at.line,
            plot->kind == CHART_ROOFLINE ? "; a roofline needs the bytes and flops of 'work'" : "");
}

bool report_present(struct report *report, struct arena *chart_arena, chart_list *charts,
                    struct error *error) {
    const struct presentation *presentation = &report->presentation;
    const struct node *root = report->experiment.root, *plots = node_get(root, "plots");
    const char *title = node_get(root, "title") ? node_get_text(root, "title") : report->title;
    struct dataset latest = latest_runs(&presentation->data);
    struct errors errors = {.error = error};
    EACH(table, presentation->tables)
        add_table(report, &presentation->data, table, &errors);
    if (dataset_has_speedups(&latest) && !node_get(root, "tables")) {
        struct table_spec speedups = speedup_table_spec(&latest);
        add_table(report, &latest, &speedups, &errors);
    }
    struct dataset all = dataset_with_arena(&presentation->data, chart_arena);
    latest.arena = chart_arena;
    EACH(plot, presentation->plots)
        add_plot(report, &all, plot, title, charts, &errors);
    if (all.results->is_of_many_runs)
        histories_add(&all, presentation->style, charts, &report->runs);
    if (!plots || plots->items.count)
        progress_chart_add(&all, title, presentation->style, charts);
    if (!plots)
        errors_try(&errors, default_charts_add(&latest, title, presentation->style, charts, error));
    EACH(match, report->analysis.matches)
        published_add_chart(&all, match, presentation->style, charts);
    return errors_finish(&errors);
}

void report_release(struct report *report) {
    experiment_release(&report->experiment);
    results_folder_release(&report->folder);
}
