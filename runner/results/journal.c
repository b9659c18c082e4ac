#include "results/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "results/derive.h"
#include "results/json.h"
#include "results/objective.h"

static const char *const work_names[WORK_COUNT] = {"bytes", "flops", "items"};

static const char *const shard_role_names[SHARD_ROLE_COUNT] = {NULL, "common", "elsewhere"};

static uint64_t get_hash(const json_t *record, const char *key) {
    const char *digits = json_get_text(record, key);
    return digits ? strtoull(digits, NULL, 16) : 0;
}

/* The id of the row that a record is about. */
static uint64_t record_row(const json_t *record) {
    return row_id(get_hash(record, "case"),
                  (uint16_t)json_integer_value(json_object_get(record, "device")));
}

static void record_set_row(json_t *record, uint64_t id) {
    json_put_text(record, "case", case_name(id).text);
    json_object_del(record, "device");
    json_put_number(record, "device", row_device_set(id) ? (double)row_device_set(id) : NAN);
}

static json_t *record_new(const char *kind, uint64_t id) {
    json_t *record = json_pack("{ss}", "record", kind);
    record_set_row(record, id);
    return record;
}

static bool apply_record(json_t *record, void *results, struct error *error);

/* Applies the record to the results, writes it without flushing, and frees it. */
static bool append(struct journal *journal, json_t *record, struct error *error) {
    bool ok = apply_record(record, journal->results, error);
    if (ok && (json_dumpf(record, journal->stream, JSON_COMPACT) != 0 ||
               fputc('\n', journal->stream) == EOF))
        ok = error_errno(error, "cannot write %s", journal->path);
    json_decref(record);
    return ok;
}

bool journal_flush(struct journal *journal, struct error *error) {
    return fflush(journal->stream) == 0 || error_errno(error, "cannot write %s", journal->path);
}

static bool append_and_flush(struct journal *journal, json_t *record, struct error *error) {
    return append(journal, record, error) && journal_flush(journal, error);
}

bool journal_add_plan(struct journal *journal, parameter_columns parameters, string_list observed,
                      double precision, struct error *error) {
    json_t *list = json_array();
    EACH(parameter, parameters)
        json_array_append_new(list, json_pack("{ss,ss?,sb,sb,so}", "name", parameter->name, "axis",
                                              parameter->axis, "hidden", parameter->is_hidden,
                                              "define", parameter->is_define, "words",
                                              json_from_strings(parameter->words)));
    json_t *record = json_pack("{ss,si,sf,so,so}", "record", "plan", "version",
                               RESULTS_FORMAT_VERSION, "precision", precision, "settings", list,
                               "observed", json_from_strings(observed));
    return append(journal, record, error);
}

static bool apply_plan(const json_t *record, struct results *results, struct arena *arena,
                       struct error *error) {
    double version = json_get_number(record, "version");
    if (version > RESULTS_FORMAT_VERSION)
        return error_set(error, "results format %.0f is newer than this ksweep", version);
    parameter_columns parameters = {0};
    size_t index;
    const json_t *each;
    json_array_foreach(json_object_get(record, "settings"), index, each) {
        if (!json_get_text(each, "name"))
            return error_set(error, "a setting has no name");
        LIST_ADD(arena, parameters,
                 (struct parameter_column){
                     json_get_text(each, "name"), json_get_text(each, "axis"),
                     json_is_true(json_object_get(each, "hidden")),
                     .is_define = json_is_true(json_object_get(each, "define")),
                     .words = json_to_strings(arena, json_object_get(each, "words"))});
    }
    if (results->parameters.count || parameters.count <= PARAMETER_DEVICE)
        return error_set(error, "the plan is repeated or incomplete");
    results_define(results, parameters, json_to_strings(arena, json_object_get(record, "observed")),
                   fmax(json_get_number(record, "precision"), 0));
    return true;
}

static void put_coordinates(json_t *record, const struct coordinates *coordinates) {
    if (!coordinates)
        return;
    json_t *positions = json_array();
    EACH(position, coordinates->positions)
        json_array_append_new(positions, json_integer((json_int_t)*position));
    json_object_set_new(record, "place",
                        json_pack("{sI,sI,so}", "round", (json_int_t)coordinates->round, "space",
                                  (json_int_t)coordinates->space, "positions", positions));
}

static const struct coordinates *get_coordinates(const json_t *record, struct arena *arena) {
    const json_t *stored = json_object_get(record, "place"), *position;
    if (!stored)
        return NULL;
    struct coordinates *coordinates = arena_new(arena, 1, sizeof *coordinates);
    coordinates->round = (unsigned)json_integer_value(json_object_get(stored, "round"));
    coordinates->space = (size_t)json_integer_value(json_object_get(stored, "space"));
    const json_t *positions = json_object_get(stored, "positions");
    size_t index;
    LIST_EXPECT(arena, coordinates->positions, json_array_size(positions));
    json_array_foreach(positions, index, position)
        LIST_ADD(arena, coordinates->positions, (uint64_t)json_integer_value(position));
    return coordinates;
}

bool journal_add_case(struct journal *journal, const struct case_summary *summary,
                      struct error *error) {
    parameter_columns parameters = journal->results->parameters;
    json_t *record = record_new("case", summary->id), *values = json_object();
    for (size_t i = 0; i < parameters.count; i++)
        if (summary->parameters[i].kind != VALUE_NONE)
            json_object_set_new(values, parameters.items[i].name,
                                json_from_value(summary->parameters[i]));
    json_object_set_new(record, "settings", values);
    json_put_text(record, "problem", case_name(summary->problem).text);
    json_put_text(record, "series", case_name(summary->series).text);
    for (enum work work = 0; work < WORK_COUNT; work++)
        json_put_number(record, work_names[work], summary->work[work]);
    json_put_number(record, "threads", summary->threads);
    json_put_number(record, "least_us", summary->least_us);
    json_put_text(record, "share", shard_role_names[summary->shard_role]);
    put_coordinates(record, summary->coordinates);
    if (summary->is_split)
        json_object_set_new(record, "split", json_true());
    if (summary->arithmetic.is_tensor)
        json_put_text(record, "tensor", dtypes[summary->arithmetic.type].name);
    else if (summary->arithmetic.type == TYPE_DOUBLE)
        json_object_set_new(record, "doubles", json_true());
    return append(journal, record, error);
}

static bool apply_case(const json_t *record, struct results *results, struct arena *arena,
                       struct error *error) {
    struct case_summary summary = {
        .id = record_row(record),
        .parameters = arena_new(arena, results->parameters.count, sizeof *summary.parameters),
        .problem = get_hash(record, "problem"),
        .series = get_hash(record, "series"),
        .threads = json_get_number(record, "threads"),
        .least_us = json_get_number(record, "least_us"),
        .is_split = json_is_true(json_object_get(record, "split")),
        .coordinates = get_coordinates(record, &results->arena),
        .arithmetic.type =
            json_is_true(json_object_get(record, "doubles")) ? TYPE_DOUBLE : TYPE_FLOAT,
    };
    summary.arithmetic.is_tensor =
        dtype_named(json_get_text(record, "tensor"), &summary.arithmetic.type);
    for (enum shard_role role = SHARD_ROLE_COMMON; role < SHARD_ROLE_COUNT; role++)
        if (string_equal(json_get_text(record, "share"), shard_role_names[role]))
            summary.shard_role = role;
    const json_t *values = json_object_get(record, "settings");
    for (size_t i = 0; i < results->parameters.count; i++)
        summary.parameters[i] =
            json_to_value(json_object_get(values, results->parameters.items[i].name));
    for (enum work work = 0; work < WORK_COUNT; work++)
        summary.work[work] = json_get_number(record, work_names[work]);
    return results_add_case(results, &summary) ||
           error_set(error, "two cases are named %s", case_name(summary.id).text);
}

/* Clocks count nanoseconds in 64 bits. */
static bool is_time(double microseconds) {
    return microseconds >= 0 && microseconds < 0x1p64 / 1e3;
}

static void put_steps(json_t *record, const struct measurement *measurement) {
    json_t *steps = json_array();
    EACH(step, measurement->steps)
        json_array_append_new(steps, json_pack("{so,ss,si,sf}", "name", json_from_text(step->name),
                                               "kind", operation_names[step->kind], "count",
                                               (int)step->count, "time_us", step->time_us));
    json_object_set_new(record, "steps", steps);
}

static bool get_steps(const json_t *record, struct measurement *measurement, struct arena *arena,
                      struct error *error) {
    size_t index;
    json_t *each;
    json_array_foreach(json_object_get(record, "steps"), index, each) {
        struct step_time step = {0};
        const char *kind = NULL;
        int count = 0;
        json_unpack(each, "{ss,si,sF,ss}", "name", &step.name, "count", &count, "time_us",
                    &step.time_us, "kind", &kind);
        int found = strings_find(STRINGS(operation_names), kind);
        if (found < 0 || !is_time(step.time_us))
            return error_set(error, "a step is incomplete");
        step.kind = (enum operation_kind)found;
        step.count = (unsigned)count;
        LIST_ADD(arena, measurement->steps, step);
    }
    return true;
}

bool journal_add_measurement(struct journal *journal, uint64_t id, unsigned restart,
                             const struct measurement *measurement, struct error *error) {
    struct arena arena = {0};
    json_t *record = record_new("measurement", id);
    json_put_number(record, "restart", restart);
    json_put_text(record, "status", status_names[measurement->status]);
    json_put_text(record, "reason", measurement->reason);
    if (status_has_times(measurement->status)) {
        json_t *times = json_array();
        EACH(time, measurement->times_us)
            json_array_append_new(times, json_real(*time));
        json_put_text(record, "timer", timer_names[measurement->timer]);
        json_object_set_new(record, "times_us", times);
        if (measurement->steps.count)
            put_steps(record, measurement);
    }
    json_put_text(record, "warnings", warnings_string(&arena, measurement->warnings));
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        json_put_number(record, metric_names[metric], measurement->metrics[metric]);
    arena_release(&arena);
    return append_and_flush(journal, record, error);
}

static bool apply_measurement(const json_t *record, struct results *results, struct row *row,
                              struct arena *arena, struct error *error) {
    int status = strings_find(STRINGS(status_names), json_get_text(record, "status"));
    int timer = strings_find(STRINGS(timer_names), json_get_text(record, "timer"));
    double restart = json_get_number(record, "restart");
    if (status < 0 || !(restart >= 0 && restart <= UINT32_MAX))
        return error_set(error, "a measurement lacks its status or restart");
    struct measurement measurement = measurement_new(status, json_get_text(record, "reason"));
    size_t index;
    const json_t *time;
    json_array_foreach(json_object_get(record, "times_us"), index, time) {
        if (!is_time(value_real(json_to_value(time))))
            return error_set(error, "a measurement holds a time that no clock gives");
        LIST_ADD(arena, measurement.times_us, json_number_value(time));
    }
    measurement.timer = timer < 0 ? TIMER_AUTO : (enum timer)timer;
    if (status_has_times(measurement.status) &&
        (measurement.timer == TIMER_AUTO || !measurement.times_us.count))
        return error_set(error, "a measurement lacks its timer or times");
    const char *warnings = json_get_text(record, "warnings");
    measurement.warnings = warnings ? warnings_named(arena, warnings) : 0;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        measurement.metrics[metric] = json_get_number(record, metric_names[metric]);
    if (!get_steps(record, &measurement, arena, error))
        return false;
    results_add_measurement(results, row, (unsigned)restart, &measurement);
    return true;
}

static bool add_readings(struct journal *journal, json_t *record, string_list names,
                         const struct measurement *measurement, struct error *error) {
    json_t *values = json_object();
    for (size_t i = 0; i < names.count && i < measurement->readings.count; i++)
        json_put_number(values, names.items[i], measurement->readings.items[i]);
    json_object_set_new(record, "values", values);
    json_object_set_new(record, "notes", json_from_strings(measurement->notes));
    return append_and_flush(journal, record, error);
}

static const double *get_readings(const json_t *record, string_list names, struct arena *arena) {
    double *readings = arena_new(arena, names.count, sizeof *readings);
    for (size_t i = 0; i < names.count; i++)
        readings[i] = json_get_number(json_object_get(record, "values"), names.items[i]);
    return readings;
}

bool journal_add_observation(struct journal *journal, uint64_t id,
                             const struct measurement *measurement, struct error *error) {
    return add_readings(journal, record_new("observation", id), journal->results->observed,
                        measurement, error);
}

bool journal_add_ceilings(struct journal *journal, uint64_t id,
                          const struct measurement *measurement, struct error *error) {
    return add_readings(journal, record_new("ceilings", id), STRINGS(ceiling_names), measurement,
                        error);
}

bool journal_add_sanitized(struct journal *journal, uint64_t id, string_list notes,
                           struct error *error) {
    json_t *record = record_new("sanitized", id);
    json_object_set_new(record, "notes", json_from_strings(notes));
    return append_and_flush(journal, record, error);
}

bool journal_add_selection(struct journal *journal, uint64_t id, struct error *error) {
    return append_and_flush(journal, record_new("pick", id), error);
}

bool journal_add_disagreement(struct journal *journal, uint64_t id, double ratio,
                              struct error *error) {
    json_t *record = record_new("disagreement", id);
    json_put_number(record, "ratio", ratio);
    return append(journal, record, error);
}

bool journal_add_search(struct journal *journal, struct search_summary search,
                        struct error *error) {
    return append(journal,
                  json_pack("{ss,ss,sf,sb,sb,ss*}", "record", "search", "strategy", search.strategy,
                            "cases", fmin(search.cases, 1e308), "exact", search.is_exact,
                            "mixes_problems", search.mixes_problems, "minimize", search.objective),
                  error);
}

static bool apply_search(const json_t *record, struct results *results, struct error *error) {
    const char *strategy = json_get_text(record, "strategy");
    if (!strategy || results->search.strategy || results->rows.count)
        return error_set(error, "the search is repeated, late or incomplete");
    results->search = (struct search_summary){
        arena_string(&results->arena, strategy),
        fmax(json_get_number(record, "cases"), 0),
        json_is_true(json_object_get(record, "exact")),
        .mixes_problems = json_is_true(json_object_get(record, "mixes_problems")),
    };
    const char *objective = json_get_text(record, "minimize");
    if (!objective)
        return true;
    struct expr *expr = expr_parse(&results->arena, objective, (struct location){0}, error);
    if (!expr || !objective_bind(expr, results, &results->arena, error))
        return false;
    results->search.objective = arena_string(&results->arena, objective);
    results->search.minimized = expr;
    results->search.reads_counters = objective_reads_counters(expr, results);
    return true;
}

bool journal_add_withdrawal(struct journal *journal, struct error *error) {
    return append_and_flush(journal, json_pack("{ss}", "record", "withdrawal"), error);
}

bool journal_add_spent(struct journal *journal, double spent_s, struct error *error) {
    return append_and_flush(journal, json_pack("{ss,sf}", "record", "spent", "seconds", spent_s),
                            error);
}

bool journal_add_finalist(struct journal *journal, uint64_t id, struct error *error) {
    return append(journal, record_new("finalist", id), error);
}

bool journal_add_note(struct journal *journal, const char *note, struct error *error) {
    return append(journal, json_pack("{ss,so}", "record", "note", "text", json_from_text(note)),
                  error);
}

bool journal_add_note_once(struct journal *journal, uint64_t subject, const char *note,
                           struct error *error) {
    return !hash_index_insert(&journal->note_subjects, subject) ||
           strings_find(journal->results->notes, note) >= 0 ||
           journal_add_note(journal, note, error);
}

static bool apply(const json_t *record, struct results *results, struct arena *arena,
                  struct error *error) {
    const char *kind = json_get_text(record, "record");
    if (string_equal(kind, "plan"))
        return apply_plan(record, results, arena, error);
    if (!results->parameters.count)
        return error_set(error, "the plan must come first");
    if (string_equal(kind, "case"))
        return apply_case(record, results, arena, error);
    if (string_equal(kind, "search"))
        return apply_search(record, results, error);
    if (string_equal(kind, "spent")) {
        results->search.spent_s += fmax(json_get_number(record, "seconds"), 0);
        return true;
    }
    if (string_equal(kind, "withdrawal")) {
        results_withdraw_pending(results);
        return true;
    }
    if (string_equal(kind, "note") && json_get_text(record, "text")) {
        results_add_note(results, json_get_text(record, "text"));
        return true;
    }
    struct row *row = results_find(results, record_row(record));
    if (row && string_equal(kind, "measurement"))
        return apply_measurement(record, results, row, arena, error);
    if (row && string_equal(kind, "sanitized"))
        row->is_sanitized = true;
    else if (row && string_equal(kind, "pick"))
        row->is_selected = true;
    else if (row && string_equal(kind, "finalist"))
        row->is_finalist = true;
    else if (row && string_equal(kind, "observation"))
        row->readings[row_stage(row)] = get_readings(record, results->observed, &results->arena);
    else if (row && string_equal(kind, "ceilings"))
        results_add_ceilings(results, row, get_readings(record, STRINGS(ceiling_names), arena));
    else if (row && string_equal(kind, "disagreement"))
        row->node_ratio = fmax(json_get_number(record, "ratio"), 1);
    else
        return error_set(error, "the record is of an unknown kind, or about an unknown case");
    string_list notes = json_to_strings(arena, json_object_get(record, "notes"));
    EACH(note, notes)
        results_add_note(results, *note);
    return true;
}

static bool apply_record(json_t *record, void *results, struct error *error) {
    struct arena arena = {0};
    bool ok = apply(record, results, &arena, error);
    arena_release(&arena);
    return ok;
}

struct journal_reader {
    bool (*visit)(json_t *record, void *context, struct error *error);
    void *context;
    off_t whole_bytes; /* up to the end of the last whole line */
};

static bool read_lines(struct journal_reader *reader, const char *path, struct error *error) {
    FILE *stream = fopen(path, "re");
    if (!stream)
        return error_errno(error, "cannot read %s", path);
    char *line = NULL;
    size_t capacity = 0, number = 0;
    bool ok = true;
    for (ssize_t length;
         ok && (length = getline(&line, &capacity, stream)) > 0 && line[length - 1] == '\n';) {
        json_error_t problem;
        json_t *record = json_loadb(line, (size_t)length, 0, &problem);
        number++;
        ok = (record && reader->visit(record, reader->context, error)) ||
             error_set(error, "%s, line %zu: %s", path, number,
                       record ? error->message : problem.text);
        json_decref(record);
        reader->whole_bytes += length;
    }
    ok = ok && (!ferror(stream) || error_errno(error, "cannot read %s", path));
    free(line);
    fclose(stream);
    return ok;
}

bool journal_read(const char *path, struct results *results, struct error *error) {
    if (!read_lines(&(struct journal_reader){apply_record, results, 0}, path, error))
        return false;
    if (!results->parameters.count)
        return error_set(error, "%s holds no plan", path);
    results_derive(results);
    return true;
}

/* An open-file lock works across NFS, and is kept when this process closes another descriptor of
 * the file. A file system without locks is accepted. */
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
    struct journal_reader reader = {apply_record, results, 0};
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
    hash_index_release(&journal->note_subjects);
    *journal = (struct journal){0};
}

static bool is_not_measurement(json_t *record, void *unused, struct error *error) {
    (void)unused, (void)error;
    return !string_equal(json_get_text(record, "record"), "measurement");
}

bool journal_lacks_measurements(const char *path) {
    struct error unused = {0};
    return read_lines(&(struct journal_reader){.visit = is_not_measurement}, path, &unused);
}

struct record_copier {
    struct journal *journal;
    record_filter *keeps;
    void *context;
};

static bool copy_record(json_t *record, void *context, struct error *error) {
    const struct record_copier *copier = context;
    const char *kind = json_get_text(record, "record"), *note = json_get_text(record, "text");
    if (string_equal(kind, "note") && note)
        return journal_add_note_once(copier->journal, hash_string(0, note), note, error);
    uint64_t id = record_row(record);
    int status = strings_find(STRINGS(status_names), json_get_text(record, "status"));
    if (string_equal(kind, "case") ||
        !copier->keeps(copier->context, &id, status >= 0 && status_is_failure((enum status)status)))
        return true;
    record_set_row(record, id);
    return append(copier->journal, json_incref(record), error);
}

bool journal_copy(struct journal *journal, const char *path, record_filter *keeps, void *context,
                  struct error *error) {
    struct record_copier copier = {journal, keeps, context};
    return read_lines(&(struct journal_reader){copy_record, &copier, 0}, path, error);
}
