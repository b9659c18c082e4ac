#include "report/report.h"

#include "analysis/dataset/describe.h"
#include "analysis/spec.h"
#include "base/file.h"
#include "report/build.h"
#include "results/csv_files.h"

bool report_check(const struct experiment *experiment, parameter_columns settings,
                  struct arena *arena, string_list *files, struct error *error) {
    struct results unmeasured = {.parameters = settings,
                                 .observed = experiment->measuring.observed};
    struct dataset data;
    struct report_spec spec;
    dataset_init(&data, &unmeasured, arena);
    if (!report_spec_read(&data, experiment, &spec, error))
        return false;
    EACH(file, spec.files)
        LIST_ADD(arena, *files, *file);
    return true;
}

/* The picks come from judging, so they are the very cases that the report will judge. */
index_list report_picks(const struct experiment *experiment, const struct results *results,
                        struct arena *arena) {
    struct arena scratch = {0};
    struct dataset data;
    struct report_spec spec;
    struct claim_results claims = {0};
    published_matches matches = {0};
    struct error left_to_the_report;
    dataset_init(&data, results, &scratch);
    if (report_spec_read(&data, experiment, &spec, &left_to_the_report))
        report_spec_judge(&data, &spec, &claims, &matches, &left_to_the_report);
    bool *is_listed = arena_new(&scratch, results->rows.count, sizeof *is_listed);
    index_list picks = {0};
    EACH(row, claims.picks) {
        size_t position = (size_t)(*row - results->rows.items);
        if (!is_listed[position])
            LIST_ADD(arena, picks, position);
        is_listed[position] = true;
    }
    arena_release(&scratch);
    return picks;
}

static enum exit_status status_of(const struct report *report) {
    const struct results *results = &report->folder->results;
    bool learned = false, failed = false;
    for (size_t i = 0; i < results->rows.count; i++) {
        enum status status = results->rows.items[i].status;
        learned |= status_has_times(status) || report->is_expected[i];
        failed |= status_is_failure(status) && !report->is_expected[i];
    }
    EACH(result, report->claims.all)
        EACH(group, result->groups)
            failed |= result->is_required && group->verdict == VERDICT_FAILS;
    return failed ? EXIT_CASE_FAILED : learned ? EXIT_OK : EXIT_NOTHING_MEASURED;
}

static string_list descriptions_of(struct arena *arena, const struct experiment *experiment) {
    string_list descriptions = {0};
    if (node_get(experiment->root, "description"))
        LIST_ADD(arena, descriptions, node_get_text(experiment->root, "description"));
    EACH(variant, experiment->variants)
        if (node_get(variant->own, "description"))
            LIST_ADD(arena, descriptions,
                     arena_format(arena, "%s: %s", variant->name,
                                  node_get_text(variant->own, "description")));
    return descriptions;
}

/* Fills in as much of the account as it can: a bad expression does not cost the rest.
 * The charts, which are large, go in an arena of their own. */
static bool analyse(struct report *report, const struct experiment *experiment,
                    struct arena *chart_arena, chart_list *charts, struct error *error) {
    const struct dataset *data = &report->folder->data;
    const char *title = node_get_text(experiment->root, "title");
    report->title = title ? describe_title(data, data->rows, title) : report->title;
    report->descriptions = descriptions_of(data->arena, experiment);
    struct report_spec *spec = arena_new(data->arena, 1, sizeof *spec);
    if (!report_spec_read(data, experiment, spec, error))
        return false;
    struct error later;
    bool ok = report_spec_judge(data, spec, &report->claims, &report->matches, error);
    struct dataset view = dataset_with_arena(data, chart_arena);
    ok &= report_spec_charts(&view, spec, title ? title : report->title, charts, &report->figures,
                             ok ? error : &later);
    EACH(match, report->matches)
        published_add_chart(&view, match, charts);
    EACH(row, report->claims.expected)
        report->is_expected[*row - data->results->rows.items] = true;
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
    struct report report = {
        folder, folder->name, .findings = findings_of(folder, &folder->arena),
        .figures = {.arena = &folder->arena},
        .is_expected = arena_new(&folder->arena, folder->results.rows.count, sizeof(bool))};
    struct experiment experiment;
    struct arena chart_arena = {0};
    chart_list charts = {0};
    bool is_understood = results_folder_experiment(folder, &experiment, error) &&
                         analyse(&report, &experiment, &chart_arena, &charts, error);
    if (!is_understood)
        LIST_ADD(&folder->arena, report.figures.skip_reasons,
                 arena_format(&folder->arena, "this report is incomplete: %s", error->message));
    bool is_stored = write_tables(folder, error) &&
                     figures_draw(&report.figures, charts, folder->path, runs_templates, error);
    arena_release(&chart_arena);
    is_stored = is_stored && report_write_pages(&report, error);
    if (is_stored)
        report_print(&report, stdout);
    *status = !is_stored      ? EXIT_NOTHING_MEASURED
              : is_understood ? status_of(&report)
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
