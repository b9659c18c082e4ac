#include "report/report.h"

#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "render/chart/draw.h"
#include "report/cases.h"
#include "report/plots/charts.h"
#include "report/published.h"
#include "report/sections.h"
#include "results/csv_files.h"

enum {
    CASES_ON_A_TERMINAL = 18,
    CASES_ON_A_PAGE = 36,
    CAUSES_ON_A_TERMINAL = 8,
    CAUSES_ON_A_PAGE = 200,
};

struct report {
    struct results_folder *folder;
    const char *title;
    string_list descriptions; /* the experiment's, then its variants' */
    struct analysis analysis;
    struct figure_set figures;
};

static bool read_spec(struct analysis_spec *spec, plot_list *plots, struct error *error) {
    const struct node *title = node_get(spec->experiment->root, "title");
    struct errors errors = {.error = error};
    errors_try(&errors, describe_check_title(spec->data, title, error));
    errors_try(&errors, plots_read(spec, plots, error));
    errors_try(&errors, analysis_spec_read(spec, error));
    return errors_finish(&errors);
}

bool report_check(const struct experiment *experiment, bool is_stored, parameter_columns parameters,
                  struct arena *arena, string_list *files, struct error *error) {
    struct results unmeasured = {.parameters = parameters,
                                 .observed = experiment->measuring.observed};
    struct dataset data;
    dataset_init(&data, &unmeasured, arena);
    struct analysis_spec spec = {&data, experiment, .is_stored = is_stored};
    bool ok = read_spec(&spec, &(plot_list){0}, error);
    *files = spec.files;
    return ok;
}

static void add_files(const struct report *report, struct document *document) {
    const struct figure_set *figures = &report->figures;
    const char *folder = report->folder->path;
    size_t drawn = figures->drawn.count;
    document_add(document, BLOCK_HEADING, "Files");
    document_add(document, BLOCK_NOTE, "Results: %s", folder);
    document_add(document, BLOCK_NOTE, "Report:  %s/report.html", folder);
    if (drawn)
        document_add(document, BLOCK_NOTE, "Figure:  %s/figures/%s.png%s", folder,
                     figures->drawn.items[0].name,
                     drawn > 1 ? arena_format(document->arena, " and %zu more", drawn - 1) : "");
    EACH(reason, figures->skip_reasons)
        document_add(document, BLOCK_NOTE, "Note:    %s", *reason);
}

static void print_summary(const struct report *report, FILE *stream) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&report->folder->data, &scratch);
    struct top_cases top = top_cases_of(&data, CASES_ON_A_TERMINAL);
    struct document document = document_new(&scratch, report->title);
    overview_add(&data, &document);
    ceilings_add_line(&data, &document);
    cases_add_fastest(&data, &top, &document);
    failures_add(&data, report->analysis.claims.is_expected, report->folder->path,
                 CAUSES_ON_A_TERMINAL, &document);
    warnings_add(&data, &document);
    document_add_notes(&document, "Notes", data.results->notes);
    published_add_notes(report->analysis.matches, &document);
    findings_add(report->analysis.findings, &document);
    claims_add(&report->analysis.claims, true, &document);
    add_files(report, &document);
    document_print(&document, stream);
    arena_release(&scratch);
}

static struct document build_document(const struct report *report, const struct dataset *data,
                                      const struct top_cases *top, bool lists_all) {
    const struct figure_set *figures = &report->figures;
    struct document document = document_new(data->arena, report->title);
    EACH(description, report->descriptions)
        document_add(&document, BLOCK_PARAGRAPH, "%s", *description);
    overview_add(data, &document);
    claims_add(&report->analysis.claims, false, &document);
    findings_add(report->analysis.findings, &document);
    if (figures->drawn.count || figures->skip_reasons.count)
        document_add(&document, BLOCK_HEADING, "Figures");
    figures_add(figures, &document);
    EACH(reason, figures->skip_reasons)
        document_add(&document, BLOCK_NOTE, "Note: %s.", *reason);
    cases_add_fastest(data, top, &document);
    cases_add_limits(data, top, &document);
    ceilings_add_table(data, &document);
    if (lists_all)
        cases_add_all(data, &document);
    EACH(match, report->analysis.matches)
        published_add_section(data, match, &document);
    failures_add(data, report->analysis.claims.is_expected, report->folder->path, CAUSES_ON_A_PAGE,
                 &document);
    warnings_add(data, &document);
    document_add_notes(&document, "Notes", data->results->notes);
    run_json_add_table(report->folder, &document);
    return document;
}

static bool write_pages(const struct report *report, struct error *error) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&report->folder->data, &scratch);
    struct top_cases top = top_cases_of(&data, CASES_ON_A_PAGE);
    const char *folder = report->folder->path;
    struct document page = build_document(report, &data, &top, true),
                    text = build_document(report, &data, &top, false);
    struct document table = document_new(&scratch, report->title);
    overview_add(&data, &table);
    cases_add_fastest(&data, &top, &table);
    bool ok = document_write_html(&page, path_join(&scratch, folder, "report.html"), error) &&
              document_write_markdown(&text, path_join(&scratch, folder, "report.md"), error) &&
              document_write_latex(&table, path_join(&scratch, folder, "table.tex"), error);
    arena_release(&scratch);
    return ok;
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

/* Goes on after a plot that fails, and returns the first error. */
static bool add_plots(struct report *report, const struct dataset *data, plot_list plots,
                      const char *title, chart_list *charts, struct error *error) {
    struct arena *arena = report->figures.arena;
    struct error later;
    bool ok = true;
    EACH(plot, plots) {
        size_t before = charts->count;
        ok &= plot_charts(data, plot, data->rows, title, charts, ok ? error : &later);
        const char *hint =
            plot->kind == CHART_ROOFLINE ? "; a roofline needs the bytes and flops of 'work'" : "";
        if (ok && charts->count == before)
            strings_format(arena, &report->figures.skip_reasons,
                           "the plot on line %u has no cases to draw%s", plot->at.line, hint);
    }
    return ok;
}

/* Fills in as much of the report as it can: a bad expression does not cost the rest. The charts
 * are large, so they have an arena of their own. */
static bool analyse(struct report *report, const struct experiment *experiment,
                    struct arena *chart_arena, chart_list *charts, struct error *error) {
    const struct dataset *data = &report->folder->data;
    const char *title = node_get_text(experiment->root, "title");
    report->title = title ? describe_title(data, data->rows, title) : report->title;
    report->descriptions = descriptions_of(data->arena, experiment);
    struct analysis_spec spec = {data, experiment, .is_stored = true};
    plot_list plots = {0};
    if (!read_spec(&spec, &plots, error))
        return false;
    bool ok = analysis_judge(&report->analysis, &spec, error);
    struct error later, *next = ok ? error : &later;
    struct dataset view = dataset_with_arena(data, chart_arena);
    title = title ? title : report->title;
    ok &= node_get(experiment->root, "plots") ? add_plots(report, &view, plots, title, charts, next)
                                              : charts_choose(&view, title, charts, next);
    EACH(match, report->analysis.matches)
        published_add_chart(&view, match, charts);
    return ok;
}

static bool write_tables(struct results_folder *folder, struct error *error) {
    struct arena *arena = &folder->arena;
    return csv_write_results(&folder->results, path_join(arena, folder->path, "results.csv"),
                             error) &&
           csv_write_samples(&folder->results, path_join(arena, folder->path, "samples.csv"),
                             error) &&
           csv_write_steps(&folder->results, path_join(arena, folder->path, "steps.csv"), error);
}

static bool report_on(struct results_folder *folder, bool runs_templates, enum exit_status *status,
                      struct error *error) {
    struct report report = {folder, folder->run.name,
                            .analysis.findings = findings_of(folder, &folder->arena),
                            .figures = {.arena = &folder->arena}};
    struct experiment experiment;
    struct arena chart_arena = {0};
    chart_list charts = {0};
    const char *path = path_join(&folder->arena, folder->path, folder->run.path);
    bool is_understood = experiment_init(&experiment, path, folder->run.options.settings, error) &&
                         analyse(&report, &experiment, &chart_arena, &charts, error);
    if (!is_understood)
        strings_format(&folder->arena, &report.figures.skip_reasons,
                       "this report is incomplete: %s", error->message);
    bool is_stored = write_tables(folder, error) &&
                     figures_draw(&report.figures, charts, folder->path, runs_templates, error);
    arena_release(&chart_arena);
    is_stored = is_stored && write_pages(&report, error);
    if (is_stored)
        print_summary(&report, stdout);
    *status = !is_stored      ? EXIT_NOTHING_MEASURED
              : is_understood ? analysis_exit_status(&report.analysis, &folder->results)
                              : EXIT_BAD_INPUT;
    experiment_release(&experiment);
    return is_understood && is_stored;
}

bool report_write(const char *path, bool runs_templates, enum exit_status *status,
                  struct error *error) {
    struct results_folder folder;
    *status = EXIT_BAD_INPUT;
    bool ok = results_folder_init(&folder, path, error) &&
              report_on(&folder, runs_templates, status, error);
    results_folder_release(&folder);
    return ok;
}
