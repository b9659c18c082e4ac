#include "report/report.h"

#include "base/file.h"
#include "results/csv.h"
#include "results/journal.h"

static enum exit_status status_of(const struct results *results) {
    bool measured = false, failed = false;
    EACH(row, results->rows) {
        measured |= status_has_times(row->status);
        failed |= status_is_failure(row->status);
    }
    return failed ? EXIT_CASE_FAILED : measured ? EXIT_ALL_WELL : EXIT_NOTHING_MEASURED;
}

bool report_write(const char *folder, enum exit_status *status, struct error *error) {
    struct arena arena = {0};
    struct results results = {0};
    bool ok = journal_read(path_join(&arena, folder, "journal.jsonl"), &results, error) &&
              csv_write_results(&results, path_join(&arena, folder, "results.csv"), error) &&
              csv_write_samples(&results, path_join(&arena, folder, "samples.csv"), error);
    if (ok)
        printf("Results: %s\n", folder);
    *status = status_of(&results);
    results_release(&results);
    arena_release(&arena);
    return ok;
}

bool report_check(const struct experiment *experiment, setting_list settings, struct arena *arena,
                  string_list *files, struct error *error) {
    (void)experiment, (void)settings, (void)arena, (void)files, (void)error;
    return true; /* the field table refuses every key that there would be to check */
}

index_list report_picks(const struct experiment *experiment, const struct results *results,
                        struct arena *arena) {
    (void)experiment, (void)results, (void)arena;
    return (index_list){0}; /* the field table refuses claims */
}
