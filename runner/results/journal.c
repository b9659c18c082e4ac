#include "results/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "results/records.h"

struct journal_reader {
    bool (*visit)(json_t *record, void *context, struct error *error);
    void *context;
    off_t whole_bytes; /* up to the end of the last whole line */
};

static bool read_line(struct journal_reader *reader, const char *line, size_t length,
                      struct error *error) {
    json_error_t problem;
    json_t *record = json_loadb(line, length, 0, &problem);
    bool ok = record ? reader->visit(record, reader->context, error)
                     : error_set(error, "%s", problem.text);
    json_decref(record);
    reader->whole_bytes += (off_t)length;
    return ok;
}

static bool read_lines(struct journal_reader *reader, const char *path, struct error *error) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return error_errno(error, "cannot read %s", path);
    char *line = NULL;
    size_t capacity = 0, number = 0;
    bool ok = true;
    for (ssize_t length;
         ok && (length = getline(&line, &capacity, stream)) > 0 && line[length - 1] == '\n';) {
        number++;
        ok = read_line(reader, line, (size_t)length, error) ||
             error_set(error, "%s, line %zu: %s", path, number, error->message);
    }
    ok = ok && (!ferror(stream) || error_errno(error, "cannot read %s", path));
    free(line);
    fclose(stream);
    return ok;
}

static bool apply(json_t *record, void *results, struct error *error) {
    return record_apply(record, results, error);
}

bool journal_visit(const char *path, bool (*visit)(json_t *record, void *context, struct error *),
                   void *context, struct error *error) {
    return read_lines(&(struct journal_reader){visit, context, 0}, path, error);
}

bool journal_read(const char *path, struct results *results, struct error *error) {
    if (!journal_visit(path, apply, results, error))
        return false;
    if (!results->parameters.count)
        return error_set(error, "%s holds no plan", path);
    results_derive(results);
    return true;
}

/* This kind of lock reaches across NFS, and outlasts our other readers of the file. A file system
 * that has no locks is no reason to refuse. */
bool journal_lock(struct journal *journal, const char *path, struct error *error) {
    *journal = (struct journal){.stream = fopen(path, "ae")};
    if (!journal->stream)
        return error_errno(error, "cannot write %s", path);
    journal->is_taken =
        fcntl(fileno(journal->stream), F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
        (errno == EAGAIN || errno == EACCES);
    if (!journal->is_taken)
        return true;
    fclose(journal->stream);
    journal->stream = NULL;
    error_set(error, "another ksweep is writing %s", path);
    return error_hint(error, "wait for it to end, or stop it");
}

bool journal_init(struct journal *journal, const char *path, struct results *results,
                  struct error *error) {
    struct journal_reader reader = {apply, results, 0};
    if (!journal_lock(journal, path, error))
        return false;
    journal->path = arena_string(&results->arena, path);
    journal->results = results;
    return read_lines(&reader, path, error) &&
           (ftruncate(fileno(journal->stream), reader.whole_bytes) == 0 ||
            error_errno(error, "cannot write %s", path));
}

bool journal_clear(struct journal *journal, struct error *error) {
    struct results empty = {0};
    journal->path = arena_string(&empty.arena, journal->path);
    results_release(journal->results);
    *journal->results = empty;
    return ftruncate(fileno(journal->stream), 0) == 0 ||
           error_errno(error, "cannot write %s", journal->path);
}

void journal_release(struct journal *journal) {
    if (journal->stream)
        fclose(journal->stream);
    *journal = (struct journal){0};
}

bool journal_add(struct journal *journal, json_t *record, struct error *error) {
    bool ok = record_apply(record, journal->results, error);
    if (ok && (json_dumpf(record, journal->stream, JSON_COMPACT) != 0 ||
               fputc('\n', journal->stream) == EOF))
        ok = error_errno(error, "cannot write %s", journal->path);
    json_decref(record);
    return ok;
}

bool journal_flush(struct journal *journal, struct error *error) {
    return fflush(journal->stream) == 0 || error_errno(error, "cannot write %s", journal->path);
}

bool journal_add_plan(struct journal *journal, parameter_columns parameters, string_list observed,
                      double precision, struct error *error) {
    return journal_add(journal, record_of_plan(parameters, observed, precision), error);
}

bool journal_add_case(struct journal *journal, const struct case_summary *summary,
                      struct error *error) {
    return journal_add(journal, record_of_case(journal->results->parameters, summary), error);
}

bool journal_add_measurement(struct journal *journal, uint64_t id, unsigned restart,
                             const struct measurement *measurement, struct error *error) {
    return journal_add(journal, record_of_measurement(id, restart, measurement), error) &&
           journal_flush(journal, error);
}

bool journal_add_observation(struct journal *journal, uint64_t id,
                             const struct measurement *measurement, struct error *error) {
    json_t *record = record_of_readings("observation", id, journal->results->observed, measurement);
    return journal_add(journal, record, error) && journal_flush(journal, error);
}

bool journal_add_ceilings(struct journal *journal, uint64_t id,
                          const struct measurement *measurement, struct error *error) {
    json_t *record = record_of_readings("ceilings", id, STRINGS(ceiling_names), measurement);
    return journal_add(journal, record, error) && journal_flush(journal, error);
}

bool journal_add_sanitized(struct journal *journal, uint64_t id, string_list notes,
                           struct error *error) {
    return journal_add(journal, record_of_sanitized(id, notes), error) &&
           journal_flush(journal, error);
}

bool journal_add_selection(struct journal *journal, uint64_t id, struct error *error) {
    return journal_add(journal, record_of_selection(id), error) && journal_flush(journal, error);
}
