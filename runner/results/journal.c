#include "results/journal.h"

#include <stdlib.h>

#include "results/records.h"

bool journal_init(struct journal *journal, const char *path, struct results *results,
                  struct error *error) {
    *journal = (struct journal){fopen(path, "wxe"), arena_string(&results->arena, path), results};
    return journal->stream || error_errno(error, "cannot create %s", path);
}

void journal_release(struct journal *journal) {
    if (journal->stream)
        fclose(journal->stream);
    *journal = (struct journal){0};
}

/* Takes the record. Fifteen digits keep any decimal that was typed or measured as it was. */
static bool add(struct journal *journal, json_t *record, struct error *error) {
    bool ok = record_apply(record, journal->results, error);
    if (ok && (json_dumpf(record, journal->stream, JSON_COMPACT | JSON_REAL_PRECISION(15)) != 0 ||
               fputc('\n', journal->stream) == EOF))
        ok = error_errno(error, "cannot write %s", journal->path);
    json_decref(record);
    return ok;
}

bool journal_flush(struct journal *journal, struct error *error) {
    return fflush(journal->stream) == 0 || error_errno(error, "cannot write %s", journal->path);
}

bool journal_add_plan(struct journal *journal, setting_list settings, double precision,
                      struct error *error) {
    return add(journal, record_of_plan(settings, precision), error);
}

bool journal_add_case(struct journal *journal, const struct case_summary *summary,
                      struct error *error) {
    return add(journal, record_of_case(journal->results->settings, summary), error);
}

bool journal_add_measurement(struct journal *journal, uint64_t id, unsigned restart,
                             const struct measurement *measurement, struct error *error) {
    return add(journal, record_of_measurement(id, restart, measurement), error) &&
           journal_flush(journal, error);
}

bool journal_add_pick(struct journal *journal, uint64_t id, struct error *error) {
    return add(journal, record_of_pick(id), error) && journal_flush(journal, error);
}

static bool read_line(const char *line, size_t length, struct results *results,
                      struct error *error) {
    json_error_t problem;
    json_t *record = json_loadb(line, length, 0, &problem);
    bool ok = record ? record_apply(record, results, error) : error_set(error, "%s", problem.text);
    json_decref(record);
    return ok;
}

bool journal_read(const char *path, struct results *results, struct error *error) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return error_errno(error, "cannot read %s", path);
    char *line = NULL;
    size_t capacity = 0, number = 0;
    bool ok = true;
    for (ssize_t length; ok && (length = getline(&line, &capacity, stream)) > 0;) {
        number++;
        ok = line[length - 1] != '\n' || read_line(line, (size_t)length, results, error) ||
             error_set(error, "%s, line %zu: %s", path, number, error->message);
    }
    ok = ok && (!ferror(stream) || error_errno(error, "cannot read %s", path));
    ok = ok && (results->settings.count || error_set(error, "%s holds no plan", path));
    free(line);
    fclose(stream);
    if (ok)
        results_derive(results);
    return ok;
}
