#include "report/build.h"

#include <math.h>

#include "analysis/dataset/describe.h"
#include "base/file.h"
#include "report/cases.h"
#include "report/ceilings.h"
#include "report/coverage.h"
#include "report/failures.h"

enum {
    CASES_ON_A_TERMINAL = 18,
    CASES_ON_A_PAGE = 36,
    CAUSES_ON_A_TERMINAL = 8,
    CAUSES_ON_A_PAGE = 200,
};

/* Where a reference says less than its being there suggests. */
static void add_weak_checks(const struct dataset *data, struct document *document) {
    static const double SMALL_SHARE = 0.5;
    string_list reasons = {0};
    double least = 1;
    EACH(row, data->rows) {
        if ((*row)->status == STATUS_UNVERIFIED && (*row)->reason)
            strings_add_once(data->arena, &reasons, (*row)->reason);
        if ((*row)->status == STATUS_OK)
            least = fmin(least, (*row)->metrics[METRIC_COMPARED_SHARE]);
    }
    if (reasons.count)
        document_add(document, BLOCK_PARAGRAPH, "Cases are unverified because %s.",
                     strings_join(data->arena, reasons, ", and "));
    if (least < SMALL_SHARE)
        document_add(
            document, BLOCK_PARAGRAPH,
            "As little as %.2g%% of a case's output was compared: the reference leaves the "
            "rest unwritten.",
            100 * least);
}

static void add_overview(const struct report *report, const struct dataset *data,
                         struct document *document) {
    size_t counts[STATUS_COUNT] = {0};
    EACH(row, data->rows)
        counts[(*row)->status]++;
    struct text statuses = {0};
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (counts[status])
            text_format(&statuses, "%s%zu %s", statuses.length ? ", " : ": ", counts[status],
                        status_names[status]);
    const char *devices = describe_devices(data, data->rows);
    if (*devices)
        document_add(document, BLOCK_PARAGRAPH, "%s", devices);
    document_add(
        document, BLOCK_PARAGRAPH, "%s%s%s", describe_count(data->arena, data->rows.count, "case"),
        text_finish(&statuses, data->arena),
        counts[STATUS_UNVERIFIED] ? " (no reference checks the values of unverified cases)" : "");
    add_weak_checks(data, document);
    coverage_add(report->folder, document);
}

static const char *match_name(struct arena *arena, const struct published_match *match) {
    return arena_format(arena, "%s%s%s", match->published->name, *match->group ? " beside " : "",
                        match->group);
}

static void add_match(const struct dataset *data, const struct published_match *match,
                      struct document *document) {
    const char *unmatched = describe_unmatched(data->arena, match);
    document_add(document, BLOCK_HEADING, "Published: %s", match_name(data->arena, match));
    if (match->published->source)
        document_add(document, BLOCK_PARAGRAPH, "Source: %s", match->published->source);
    published_add_table(data, match, document);
    if (unmatched)
        document_add(document, BLOCK_NOTE, "Note: %s.", unmatched);
}

static void add_unmatched(const struct report *report, struct document *document) {
    bool is_first = true;
    EACH(match, report->matches) {
        const struct row *fastest = rows_fastest(match->rows);
        bool is_absent = fastest && fastest->status == STATUS_SKIPPED;
        const char *unmatched = is_absent ? NULL : describe_unmatched(document->arena, match);
        if (unmatched && is_first)
            document_add(document, BLOCK_HEADING, "Published tables");
        if (unmatched)
            document_add(document, BLOCK_NOTE, "%s: %s", match_name(document->arena, match),
                         unmatched);
        is_first &= !unmatched;
    }
}

static void add_notes(const struct results *results, struct document *document) {
    if (results->notes.count)
        document_add(document, BLOCK_HEADING, "Notes");
    EACH(note, results->notes)
        document_add(document, BLOCK_NOTE, "%s", *note);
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

void report_print(const struct report *report, FILE *stream) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&report->folder->data, &scratch);
    struct top_cases top = top_cases_of(&data, CASES_ON_A_TERMINAL);
    struct document document = document_new(&scratch, report->title);
    add_overview(report, &data, &document);
    ceilings_add_line(&data, &document);
    cases_add_fastest(&data, &top, &document);
    failures_add(&data, report->is_expected, report->folder->path, CAUSES_ON_A_TERMINAL, &document);
    warnings_add(&data, &document);
    add_notes(data.results, &document);
    add_unmatched(report, &document);
    findings_add(report->findings, &document);
    claims_add(&report->claims, true, &document);
    add_files(report, &document);
    document_print(&document, stream);
    arena_release(&scratch);
}

static void add_provenance(struct results_folder *folder, struct document *document) {
    provenance_lines lines = results_folder_provenance(folder);
    struct table table = {.arena = document->arena};
    table_add_column(&table, "what", false);
    table_add_column(&table, "value", false);
    EACH(line, lines) {
        table_add_row(&table, TONE_PLAIN, false);
        table_add_text(&table, line->name);
        table_add_text(&table, line->value);
    }
    document_add(document, BLOCK_HEADING, "Provenance");
    document_add_table(document, table);
}

static struct document build_document(const struct report *report, const struct dataset *data,
                                      const struct top_cases *top, bool lists_all) {
    const struct figure_set *figures = &report->figures;
    struct document document = document_new(data->arena, report->title);
    EACH(description, report->descriptions)
        document_add(&document, BLOCK_PARAGRAPH, "%s", *description);
    add_overview(report, data, &document);
    claims_add(&report->claims, false, &document);
    findings_add(report->findings, &document);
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
    EACH(match, report->matches)
        add_match(data, match, &document);
    failures_add(data, report->is_expected, report->folder->path, CAUSES_ON_A_PAGE, &document);
    warnings_add(data, &document);
    add_notes(data->results, &document);
    add_provenance(report->folder, &document);
    return document;
}

bool report_write_pages(const struct report *report, struct error *error) {
    struct arena scratch = {0};
    struct dataset data = dataset_with_arena(&report->folder->data, &scratch);
    struct top_cases top = top_cases_of(&data, CASES_ON_A_PAGE);
    const char *folder = report->folder->path;
    struct document page = build_document(report, &data, &top, true),
                    text = build_document(report, &data, &top, false);
    struct document table = document_new(&scratch, report->title);
    add_overview(report, &data, &table);
    cases_add_fastest(&data, &top, &table);
    bool ok = document_write_html(&page, path_join(&scratch, folder, "report.html"), error) &&
              document_write_markdown(&text, path_join(&scratch, folder, "report.md"), error) &&
              document_write_latex(&table, path_join(&scratch, folder, "table.tex"), error);
    arena_release(&scratch);
    return ok;
}
