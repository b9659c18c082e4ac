#include "report/report.h"

#include "analysis/spec.h"
#include "analysis/table/describe.h"
#include "base/file.h"
#include "report/build.h"
#include "results/csv_files.h"

bool report_check(const struct experiment *experiment, parameter_columns settings,
                  struct arena *arena, string_list *files, struct error *error) {
    struct results unmeasured = {.parameters = settings,
                                 .observed = experiment->measuring.observed};
    struct sheet sheet;
    struct agenda agenda;
    sheet_init(&sheet, &unmeasured, arena);
    if (!agenda_read(&sheet, experiment, &agenda, error))
        return false;
    EACH(file, agenda.files)
        LIST_ADD(arena, *files, *file);
    return true;
}

/* The picks come from judging, so they are the very cases that the report will judge. */
index_list report_picks(const struct experiment *experiment, const struct results *results,
                        struct arena *arena) {
    struct arena scratch = {0};
    struct sheet sheet;
    struct agenda agenda;
    struct rulings rulings = {0};
    encounter_list encounters = {0};
    struct error left_to_the_report;
    sheet_init(&sheet, results, &scratch);
    if (agenda_read(&sheet, experiment, &agenda, &left_to_the_report))
        agenda_judge(&sheet, &agenda, &rulings, &encounters, &left_to_the_report);
    bool *is_listed = arena_new(&scratch, results->rows.count, sizeof *is_listed);
    index_list picks = {0};
    EACH(row, rulings.picks) {
        size_t position = (size_t)(*row - results->rows.items);
        if (!is_listed[position])
            LIST_ADD(arena, picks, position);
        is_listed[position] = true;
    }
    arena_release(&scratch);
    return picks;
}

static enum exit_status status_of(const struct account *account) {
    const struct results *results = &account->folder->results;
    bool learned = false, failed = false;
    for (size_t i = 0; i < results->rows.count; i++) {
        enum status status = results->rows.items[i].status;
        learned |= status_has_times(status) || account->is_expected[i];
        failed |= status_is_failure(status) && !account->is_expected[i];
    }
    EACH(ruling, account->rulings.all)
        EACH(judgement, ruling->judgements)
            failed |= ruling->is_required && judgement->verdict == VERDICT_FAILS;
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
static bool study(struct account *account, const struct experiment *experiment, struct arena *easel,
                  chart_list *charts, struct error *error) {
    const struct sheet *sheet = &account->folder->sheet;
    const char *title = node_get_text(experiment->root, "title");
    account->title = title ? describe_title(sheet, sheet->rows, title) : account->title;
    account->descriptions = descriptions_of(sheet->arena, experiment);
    struct agenda *agenda = arena_new(sheet->arena, 1, sizeof *agenda);
    if (!agenda_read(sheet, experiment, agenda, error))
        return false;
    struct error later;
    bool ok = agenda_judge(sheet, agenda, &account->rulings, &account->encounters, error);
    struct sheet view = sheet_in(sheet, easel);
    ok &= agenda_charts(&view, agenda, title ? title : account->title, charts, &account->gallery,
                        ok ? error : &later);
    EACH(encounter, account->encounters)
        encounter_chart(&view, encounter, charts);
    EACH(row, account->rulings.expected)
        account->is_expected[*row - sheet->results->rows.items] = true;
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
    struct account account = {
        folder, folder->name, .findings = findings_draw(folder, &folder->arena),
        .gallery = {.arena = &folder->arena},
        .is_expected = arena_new(&folder->arena, folder->results.rows.count, sizeof(bool))};
    struct experiment experiment;
    struct arena easel = {0};
    chart_list charts = {0};
    bool is_understood = results_folder_experiment(folder, &experiment, error) &&
                         study(&account, &experiment, &easel, &charts, error);
    if (!is_understood)
        LIST_ADD(&folder->arena, account.gallery.excuses,
                 arena_format(&folder->arena, "this report is incomplete: %s", error->message));
    bool is_stored = write_tables(folder, error) &&
                     gallery_draw(&account.gallery, charts, folder->path, runs_templates, error);
    arena_release(&easel);
    is_stored = is_stored && account_write(&account, error);
    if (is_stored)
        account_print(&account, stdout);
    *status = !is_stored      ? EXIT_NOTHING_MEASURED
              : is_understood ? status_of(&account)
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
