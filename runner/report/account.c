#include "report/account.h"

#include "base/file.h"
#include "report/cases.h"
#include "report/describe.h"
#include "report/troubles.h"

enum {
    CASES_ON_A_TERMINAL = 18,
    CASES_ON_A_PAGE = 36,
    CAUSES_ON_A_TERMINAL = 8,
    CAUSES_ON_A_PAGE = 200,
};

static void add_overview(const struct sheet *sheet, struct document *document) {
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
}

static void add_statement(const struct finding *finding, struct document *document) {
    document_add(document, BLOCK_ITEMS, "%s%s", finding->statement,
                 finding->is_required ? "" : " (not required)");
}

static void add_judgement(const struct judgement *judgement, struct document *document) {
    static const enum tone tones[] = {TONE_GOOD, TONE_BAD, TONE_DOUBTFUL, TONE_QUIET};
    document_add_item(document,
                      (struct item){verdict_names[judgement->verdict], tones[judgement->verdict],
                                    judgement->group, judgement->evidence});
}

static void add_finding(const struct finding *finding, struct document *document) {
    add_statement(finding, document);
    EACH(judgement, finding->judgements)
        add_judgement(judgement, document);
    if (!string_equal(finding->test, finding->statement))
        document_add(document, BLOCK_NOTE, "Test: %s", finding->test);
}

/* One line for the groups where it holds, and evidence for the others that ran. */
static void add_brief_finding(const struct finding *finding, struct document *document) {
    const struct judgement *first = finding->judgements.items;
    string_list held = {0};
    bool any_ran = false;
    add_statement(finding, document);
    EACH(judgement, finding->judgements) {
        any_ran |= judgement->verdict != VERDICT_NOT_RUN;
        if (judgement->verdict == VERDICT_HOLDS)
            LIST_ADD(document->arena, held,
                     *judgement->group ? judgement->group : judgement->evidence);
        else if (judgement->verdict != VERDICT_NOT_RUN)
            add_judgement(judgement, document);
    }
    if (held.count)
        add_judgement(
            &(struct judgement){VERDICT_HOLDS, "", strings_join(document->arena, held, "; ")},
            document);
    if (!any_ran && first)
        add_judgement(&(struct judgement){VERDICT_NOT_RUN, "", first->evidence}, document);
}

static void add_findings(const struct account *account, bool is_brief, struct document *document) {
    if (account->findings.all.count)
        document_add(document, BLOCK_HEADING, "Claims");
    EACH(finding, account->findings.all)
        (is_brief ? add_brief_finding : add_finding)(finding, document);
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

static void add_files(const struct account *account, struct document *document) {
    struct arena *arena = document->arena;
    const char *folder = account->folder->path, *figure = NULL;
    size_t drawn = 0;
    EACH(chart, account->charts)
        if (chart->is_drawn && !drawn++)
            figure = arena_format(arena, "%s/figures/%s.png", folder, chart->name);
    document_add(document, BLOCK_HEADING, "Files");
    document_add(document, BLOCK_NOTE, "Results: %s", folder);
    document_add(document, BLOCK_NOTE, "Report:  %s/report.html", folder);
    if (figure)
        document_add(document, BLOCK_NOTE, "Figure:  %s%s", figure,
                     drawn > 1 ? arena_format(arena, " and %zu more", drawn - 1) : "");
    EACH(excuse, account->excuses)
        document_add(document, BLOCK_NOTE, "Note:    %s", *excuse);
}

void account_print(const struct account *account, FILE *stream) {
    const struct sheet *sheet = &account->folder->sheet;
    struct document document = document_new(sheet->arena, account->title);
    add_overview(sheet, &document);
    cases_add_fastest(sheet, CASES_ON_A_TERMINAL, &document);
    troubles_add_causes(sheet, account->is_expected, account->folder->path, CAUSES_ON_A_TERMINAL,
                        &document);
    troubles_add_warnings(sheet, &document);
    add_unmatched(account, &document);
    add_findings(account, true, &document);
    add_files(account, &document);
    document_print(&document, stream);
}

void document_add_charts(struct document *document, chart_list charts) {
    EACH(chart, charts)
        if (chart->is_drawn)
            document_add(document, BLOCK_FIGURE, "%s: %s; %s", chart->title, chart->value.label,
                         chart->subtitle)
                ->figure = arena_format(document->arena, "figures/%s", chart->name);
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

static struct document tell(const struct account *account, bool lists_all) {
    const struct sheet *sheet = &account->folder->sheet;
    struct document document = document_new(sheet->arena, account->title);
    EACH(description, account->descriptions)
        document_add(&document, BLOCK_PARAGRAPH, "%s", *description);
    add_overview(sheet, &document);
    add_findings(account, false, &document);
    if (account->charts.count || account->excuses.count)
        document_add(&document, BLOCK_HEADING, "Figures");
    document_add_charts(&document, account->charts);
    EACH(excuse, account->excuses)
        document_add(&document, BLOCK_NOTE, "Note: %s.", *excuse);
    cases_add_fastest(sheet, CASES_ON_A_PAGE, &document);
    if (lists_all)
        cases_add_all(sheet, &document);
    EACH(encounter, account->encounters)
        add_encounter(sheet, encounter, &document);
    troubles_add_causes(sheet, account->is_expected, account->folder->path, CAUSES_ON_A_PAGE,
                        &document);
    troubles_add_warnings(sheet, &document);
    add_provenance(account->folder, &document);
    return document;
}

bool account_write(const struct account *account, struct error *error) {
    const struct sheet *sheet = &account->folder->sheet;
    struct arena *arena = sheet->arena;
    const char *folder = account->folder->path;
    struct document page = tell(account, true), text = tell(account, false);
    struct document table = document_new(arena, account->title);
    add_overview(sheet, &table);
    cases_add_fastest(sheet, CASES_ON_A_PAGE, &table);
    return document_write_html(&page, path_join(arena, folder, "report.html"), error) &&
           document_write_markdown(&text, path_join(arena, folder, "report.md"), error) &&
           document_write_latex(&table, path_join(arena, folder, "table.tex"), error);
}
