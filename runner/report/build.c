#include "report/build.h"

#include <math.h>

#include "analysis/table/describe.h"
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
static void add_weak_checks(const struct sheet *sheet, struct document *document) {
    static const double SMALL_SHARE = 0.5;
    string_list reasons = {0};
    double least = 1;
    EACH(row, sheet->rows) {
        if ((*row)->status == STATUS_UNVERIFIED && (*row)->reason)
            strings_add_once(sheet->arena, &reasons, (*row)->reason);
        if ((*row)->status == STATUS_OK)
            least = fmin(least, (*row)->metrics[METRIC_COMPARED_SHARE]);
    }
    if (reasons.count)
        document_add(document, BLOCK_PARAGRAPH, "Cases are unverified because %s.",
                     strings_join(sheet->arena, reasons, ", and "));
    if (least < SMALL_SHARE)
        document_add(
            document, BLOCK_PARAGRAPH,
            "As little as %.2g%% of a case's output was compared: the reference leaves the "
            "rest unwritten.",
            100 * least);
}

static void add_overview(const struct account *account, const struct sheet *sheet,
                         struct document *document) {
    size_t counts[STATUS_COUNT] = {0};
    EACH(row, sheet->rows)
        counts[(*row)->status]++;
    struct text statuses = {0};
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (counts[status])
            text_format(&statuses, "%s%zu %s", statuses.length ? ", " : ": ", counts[status],
                        status_names[status]);
    const char *devices = describe_devices(sheet, sheet->rows);
    if (*devices)
        document_add(document, BLOCK_PARAGRAPH, "%s", devices);
    document_add(document, BLOCK_PARAGRAPH, "%s%s%s",
                 describe_count(sheet->arena, sheet->rows.count, "case"),
                 text_finish(&statuses, sheet->arena),
                 counts[STATUS_UNVERIFIED] ? " (no reference checks the values of unverified cases)"
                                           : "");
    add_weak_checks(sheet, document);
    coverage_add(account->folder, document);
}

static const char *encounter_name(struct arena *arena, const struct encounter *encounter) {
    return arena_format(arena, "%s%s%s", encounter->published->name,
                        *encounter->group ? " beside " : "", encounter->group);
}

static void add_encounter(const struct sheet *sheet, const struct encounter *encounter,
                          struct document *document) {
    const char *unmatched = encounter_unmatched(sheet->arena, encounter);
    document_add(document, BLOCK_HEADING, "Published: %s", encounter_name(sheet->arena, encounter));
    if (encounter->published->source)
        document_add(document, BLOCK_PARAGRAPH, "Source: %s", encounter->published->source);
    encounter_tabulate(sheet, encounter, document);
    if (unmatched)
        document_add(document, BLOCK_NOTE, "Note: %s.", unmatched);
}

static void add_unmatched(const struct account *account, struct document *document) {
    bool is_first = true;
    EACH(encounter, account->encounters) {
        const struct row *fastest = rows_fastest(encounter->rows);
        bool is_absent = fastest && fastest->status == STATUS_SKIPPED;
        const char *unmatched = is_absent ? NULL : encounter_unmatched(document->arena, encounter);
        if (unmatched && is_first)
            document_add(document, BLOCK_HEADING, "Published tables");
        if (unmatched)
            document_add(document, BLOCK_NOTE, "%s: %s", encounter_name(document->arena, encounter),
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

static void add_files(const struct account *account, struct document *document) {
    const struct gallery *gallery = &account->gallery;
    const char *folder = account->folder->path;
    size_t drawn = gallery->figures.count;
    document_add(document, BLOCK_HEADING, "Files");
    document_add(document, BLOCK_NOTE, "Results: %s", folder);
    document_add(document, BLOCK_NOTE, "Report:  %s/report.html", folder);
    if (drawn)
        document_add(document, BLOCK_NOTE, "Figure:  %s/figures/%s.png%s", folder,
                     gallery->figures.items[0].name,
                     drawn > 1 ? arena_format(document->arena, " and %zu more", drawn - 1) : "");
    EACH(excuse, gallery->excuses)
        document_add(document, BLOCK_NOTE, "Note:    %s", *excuse);
}

void account_print(const struct account *account, FILE *stream) {
    struct arena scratch = {0};
    struct sheet sheet = sheet_in(&account->folder->sheet, &scratch);
    struct shortlist list = shortlist_of(&sheet, CASES_ON_A_TERMINAL);
    struct document document = document_new(&scratch, account->title);
    add_overview(account, &sheet, &document);
    ceilings_add_line(&sheet, &document);
    cases_add_fastest(&sheet, &list, &document);
    troubles_add_causes(&sheet, account->is_expected, account->folder->path, CAUSES_ON_A_TERMINAL,
                        &document);
    troubles_add_warnings(&sheet, &document);
    add_notes(sheet.results, &document);
    add_unmatched(account, &document);
    findings_add(account->findings, &document);
    rulings_add(&account->rulings, true, &document);
    add_files(account, &document);
    document_print(&document, stream);
    arena_release(&scratch);
}

static void add_provenance(struct results_folder *folder, struct document *document) {
    circumstance_list lines = results_folder_provenance(folder);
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

static struct document tell(const struct account *account, const struct sheet *sheet,
                            const struct shortlist *list, bool lists_all) {
    const struct gallery *gallery = &account->gallery;
    struct document document = document_new(sheet->arena, account->title);
    EACH(description, account->descriptions)
        document_add(&document, BLOCK_PARAGRAPH, "%s", *description);
    add_overview(account, sheet, &document);
    rulings_add(&account->rulings, false, &document);
    findings_add(account->findings, &document);
    if (gallery->figures.count || gallery->excuses.count)
        document_add(&document, BLOCK_HEADING, "Figures");
    gallery_add_figures(gallery, &document);
    EACH(excuse, gallery->excuses)
        document_add(&document, BLOCK_NOTE, "Note: %s.", *excuse);
    cases_add_fastest(sheet, list, &document);
    cases_add_limits(sheet, list, &document);
    ceilings_add_table(sheet, &document);
    if (lists_all)
        cases_add_all(sheet, &document);
    EACH(encounter, account->encounters)
        add_encounter(sheet, encounter, &document);
    troubles_add_causes(sheet, account->is_expected, account->folder->path, CAUSES_ON_A_PAGE,
                        &document);
    troubles_add_warnings(sheet, &document);
    add_notes(sheet->results, &document);
    add_provenance(account->folder, &document);
    return document;
}

bool account_write(const struct account *account, struct error *error) {
    struct arena scratch = {0};
    struct sheet sheet = sheet_in(&account->folder->sheet, &scratch);
    struct shortlist list = shortlist_of(&sheet, CASES_ON_A_PAGE);
    const char *folder = account->folder->path;
    struct document page = tell(account, &sheet, &list, true),
                    text = tell(account, &sheet, &list, false);
    struct document table = document_new(&scratch, account->title);
    add_overview(account, &sheet, &table);
    cases_add_fastest(&sheet, &list, &table);
    bool ok = document_write_html(&page, path_join(&scratch, folder, "report.html"), error) &&
              document_write_markdown(&text, path_join(&scratch, folder, "report.md"), error) &&
              document_write_latex(&table, path_join(&scratch, folder, "table.tex"), error);
    arena_release(&scratch);
    return ok;
}
