#include "report/report.h"

#include <string.h>

#include "analysis/baseline.h"
#include "analysis/dataset/combine.h"
#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "report/pages.h"
#include "report/plots/charts.h"
#include "report/tests.h"
#include "results/csv_files.h"

bool report_check(const struct experiment *experiment, bool is_stored, struct results *planned,
                  struct arena *arena, string_list *files, struct error *error) {
    struct dataset data;
    struct presentation presentation = {0};
    dataset_init(&data, planned, arena);
    struct analysis_spec spec = {.experiment = experiment, .is_stored = is_stored};
    bool ok = presentation_read(&presentation, planned, &data, &spec, error);
    EACH(plot, presentation.plots)
        ok = ok && plot_check_size(&data, plot, error);
    *files = spec.files;
    return ok;
}

static bool write_files(struct report *report, chart_list charts, bool runs_templates,
                        struct error *error) {
    struct arena *arena = &report->folder.arena;
    const struct results *results = &report->folder.results;
    const char *out = report->out;
    bool ok = folder_create(out, error) &&
              csv_write_results(results, path_join(arena, out, "results.csv"), error) &&
              (results->is_of_many_runs ||
               (csv_write_samples(results, path_join(arena, out, "samples.csv"), error) &&
                csv_write_steps(results, path_join(arena, out, "steps.csv"), error)));
    EACH(table, report->tables)
        ok = ok && pivot_table_write(table, out, error);
    return ok && figures_draw(&report->figures, charts, out, runs_templates, error);
}

/* If the report is not `is_judged`, the error says why, and the rest is still written. Returns
 * EXIT_OK if the report is whole. The charts are large, so they have an arena of their own. */
static enum exit_status publish(struct report *report, bool is_judged, bool runs_templates,
                                struct error *error) {
    struct arena chart_arena = {0}, *arena = &report->folder.arena;
    chart_list charts = {0};
    struct error later;
    report->figures.arena = arena;
    bool is_whole = report->is_read &&
                    report_present(report, &chart_arena, &charts, is_judged ? error : &later) &&
                    is_judged;
    if (!is_whole)
        strings_format(arena, &report->figures.skip_reasons, "this report is incomplete: %s",
                       error->message);
    bool is_stored = write_files(report, charts, runs_templates, error);
    arena_release(&chart_arena);
    if (!is_stored || !report_write_pages(report, error))
        return EXIT_NOTHING_MEASURED;
    report_print_summary(report, stdout);
    return is_whole ? EXIT_OK : EXIT_BAD_INPUT;
}

/* Judges a run by its own copy of the experiment. */
static bool judge_run(struct report *report, bool is_strict, struct error *error) {
    struct results_folder *folder = &report->folder;
    report->title = folder->run.name;
    report->analysis.is_strict = is_strict;
    return experiment_init(&report->experiment,
                           path_join(&folder->arena, folder->path, folder->run.path),
                           folder->run.options.settings, error) &&
           report_judge(report, error);
}

static void add_to_suite(const struct report *report, const char *folder, struct suite *suite) {
    const struct dataset *data = &report->folder.data;
    if (!data->results->is_of_many_runs)
        tests_add_cases(data, &report->analysis, suite);
    tests_add_claims(&report->analysis, suite);
    suite_set_page(suite, folder, "report.html", describe_statuses(data), &report->figures);
}

enum exit_status report_write(const char *path, struct report_options options, struct suite *suite,
                              struct error *error) {
    struct report report = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    if (results_folder_init(&report.folder, path, error)) {
        report.out = options.out ? options.out : report.folder.path;
        report.analysis.findings = findings_of(&report.folder, &report.folder.arena);
        bool is_judged = judge_run(&report, options.is_strict, error);
        status = publish(&report, is_judged, options.runs_templates, error);
        status =
            status ? status : analysis_exit_status(&report.analysis, &report.folder.results, error);
        if (suite)
            add_to_suite(&report, report.out, suite);
    }
    report_release(&report);
    return status;
}

static int by_start(const void *a, const void *b) {
    const struct results_folder *p = *(const struct results_folder *const *)a,
                                *q = *(const struct results_folder *const *)b;
    int order = p->run.started && q->run.started ? strcmp(p->run.started, q->run.started) : 0;
    return order ? order : (p > q) - (p < q);
}

/* Opens and judges each run. `folders` gets those that have cases, from the oldest. */
static bool open_runs(string_list paths, bool is_strict, struct report *runs, struct arena *arena,
                      folder_pointers *folders, struct suite *suite, struct error *error) {
    for (size_t i = 0; i < paths.count; i++)
        if (!results_folder_init(&runs[i].folder, paths.items[i], error))
            return false;
    for (struct report *run = runs; run < runs + paths.count; run++) {
        struct error own = {0};
        suite_begin(suite, run->folder.path);
        enum exit_status status =
            judge_run(run, is_strict, &own)
                ? analysis_exit_status(&run->analysis, &run->folder.results, &own)
                : EXIT_BAD_INPUT;
        add_to_suite(run, run->folder.path, suite);
        suite_end(suite, status, &own);
        if (run->folder.results.rows.count)
            LIST_ADD(arena, *folders, &run->folder);
    }
    LIST_SORT(*folders, by_start);
    return folders->count || error_set(error, "none of these runs has a case");
}

static void add_runs_table(folder_pointers folders, struct document *document) {
    static const char *const headings[] = {"experiment", "run",    "started",
                                           "host",       "commit", "cases"};
    struct table table = {.arena = document->arena};
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_column(&table, headings[i], false);
    EACH(folder, folders) {
        const struct run_json *run = &(*folder)->run;
        const char *cells[] = {run->name,
                               (*folder)->path,
                               run->started,
                               run->host,
                               arena_format(table.arena, "%.12s", run->commit ? run->commit : ""),
                               describe_statuses(&(*folder)->data)};
        table_add_row(&table, TONE_PLAIN, false);
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            table_add_text(&table, cells[i] ? cells[i] : "");
    }
    document_add(document, BLOCK_HEADING, "Runs");
    document_add_table(document, table);
}

/* A failure that a run's own claims expect is expected here too. */
static void copy_expectations(struct report *all, folder_pointers folders) {
    bool *is_expected = all->analysis.claims.is_expected;
    EACH(folder, folders) {
        const bool *own = ((const struct report *)*folder)->analysis.claims.is_expected;
        for (size_t i = 0; i < (*folder)->results.rows.count; i++)
            *is_expected++ |= own && own[i];
    }
}

static enum exit_status join_and_publish(struct report *all, folder_pointers folders,
                                         struct report_options options, struct error *error) {
    struct arena *arena = &all->folder.arena;
    results_combine(folders, baseline_names(&all->experiment, "experiment"), &all->folder);
    all->out = all->folder.path = options.out;
    all->title = describe_count(arena, folders.count, "run");
    all->runs = document_new(arena, "");
    all->analysis.is_strict = options.is_strict;
    add_runs_table(folders, &all->runs);
    if (!report_judge(all, error))
        return EXIT_BAD_INPUT;
    copy_expectations(all, folders);
    enum exit_status status = publish(all, true, options.runs_templates, error);
    return status ? status : analysis_exit_status(&all->analysis, &all->folder.results, error);
}

enum exit_status report_write_many(string_list paths, struct report_options options,
                                   struct suite *suite, struct error *error) {
    struct report all = {0}, *runs = memory_new(paths.count, sizeof *runs);
    folder_pointers folders = {0};
    bool ok = (!options.spec ||
               experiment_init(&all.experiment, options.spec, (string_list){0}, error)) &&
              open_runs(paths, options.is_strict, runs, &all.folder.arena, &folders, suite, error);
    suite_begin(suite, options.out);
    enum exit_status status = ok ? join_and_publish(&all, folders, options, error) : EXIT_BAD_INPUT;
    if (all.figures.arena)
        add_to_suite(&all, options.out, suite);
    report_release(&all);
    for (size_t i = 0; i < paths.count; i++)
        report_release(&runs[i]);
    free(runs);
    return status;
}
