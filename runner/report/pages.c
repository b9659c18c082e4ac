#include "report/pages.h"

#include "base/file.h"
#include "report/cases.h"
#include "report/published.h"
#include "report/sections.h"

enum {
    CASES_ON_A_TERMINAL = 18,
    CASES_ON_A_PAGE = 36,
    CASES_IN_LATEX = 200,
    CAUSES_ON_A_TERMINAL = 8,
    CAUSES_ON_A_PAGE = 200,
    ROWS_ON_A_TERMINAL = 40,
    ROWS_ON_A_PAGE = 10000,
};

/* The fastest cases of many runs would only repeat each run's own report. */
static struct top_cases top_of(const struct dataset *data, size_t most) {
    return data->results->is_of_many_runs
               ? (struct top_cases){0}
               : top_cases_of(data, data->results->has_baseline ? most / 2 : most);
}

static void add_files(const struct report *report, struct document *document) {
    const struct figure_set *figures = &report->figures;
    const char *folder = report->out;
    size_t drawn = figures->drawn.count;
    document_add(document, BLOCK_HEADING, "Files");
    document_add(document, BLOCK_NOTE, "Results: %s", report->folder.path);
    document_add(document, BLOCK_NOTE, "Report:  %s/report.html", folder);
    if (drawn)
        document_add(document, BLOCK_NOTE, "Figure:  %s/figures/%s.%s%s", folder,
                     figures->drawn.items[0].name, figures->drawn.items[0].extension,
                     drawn > 1 ? arena_format(document->arena, " and %zu more", drawn - 1) : "");
    EACH(table, report->tables)
        document_add(document, BLOCK_NOTE, "Table:   %s/tables/%s.tex, .md, .csv", folder,
                     table->name);
    EACH(reason, figures->skip_reasons)
        document_add(document, BLOCK_NOTE, "Note:    %s", *reason);
}

void report_print_summary(const struct report *report, FILE *stream) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&report->folder.data, &scratch);
    struct top_cases top = top_of(&data, CASES_ON_A_TERMINAL);
    struct document document = document_new(&scratch, report->title);
    overview_add(&data, &document);
    ceilings_add_line(&data, &document);
    cases_add_fastest(&data, &top, false, &document);
    EACH(table, report->tables)
        pivot_table_add(table, ROWS_ON_A_TERMINAL, &document);
    LIST_ADD_ALL(&scratch, document.blocks, report->runs.blocks);
    failures_add(&data, report->analysis.claims.is_expected, report->folder.path,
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
    EACH(figure, figures->drawn)
        figure_add(figure, ".", &document);
    EACH(reason, figures->skip_reasons)
        document_add(&document, BLOCK_NOTE, "Note: %s.", *reason);
    EACH(table, report->tables)
        pivot_table_add(table, ROWS_ON_A_PAGE, &document);
    LIST_ADD_ALL(data->arena, document.blocks, report->runs.blocks);
    cases_add_fastest(data, top, false, &document);
    cases_add_limits(data, top, &document);
    ceilings_add_table(data, &document);
    if (lists_all)
        cases_add_all(data, &document);
    EACH(match, report->analysis.matches)
        published_add_section(data, match, &document);
    failures_add(data, report->analysis.claims.is_expected, report->folder.path, CAUSES_ON_A_PAGE,
                 &document);
    warnings_add(data, &document);
    document_add_notes(&document, "Notes", data->results->notes);
    if (report->folder.run.root)
        run_json_add_table(&report->folder.run, &document);
    return document;
}

static struct document build_latex_table(const struct report *report, struct dataset data) {
    struct document document = document_new(data.arena, report->title);
    data.labels = report->presentation.data.labels;
    struct top_cases top = data.rows.count <= CASES_IN_LATEX
                               ? top_cases_all(&data)
                               : top_cases_of(&data, CASES_IN_LATEX / 2);
    overview_add(&data, &document);
    cases_add_fastest(&data, &top, true, &document);
    return document;
}

bool report_write_pages(const struct report *report, struct error *error) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&report->folder.data, &scratch);
    struct top_cases top = top_of(&data, CASES_ON_A_PAGE);
    const char *folder = report->out;
    struct document page = build_document(report, &data, &top, true),
                    text = build_document(report, &data, &top, false);
    struct document table = build_latex_table(report, data);
    bool ok = document_write_html(&page, path_join(&scratch, folder, "report.html"), error) &&
              document_write_markdown(&text, path_join(&scratch, folder, "report.md"), error) &&
              document_write_latex(&table, path_join(&scratch, folder, "table.tex"), error);
    arena_release(&scratch);
    return ok;
}
