#include "results/results.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct ceiling unknown_ceiling = {NAN, NAN, NAN, 0};

/* Stores each string once, since most repeat in thousands of rows. */
static const char *intern(struct results *results, const char *word) {
    if (!word)
        return NULL;
    size_t position =
        hash_index_add(&results->word_index, hash_string(0, word), results->words.count);
    if (position == results->words.count)
        LIST_ADD(&results->arena, results->words, arena_string(&results->arena, word));
    return results->words.items[position];
}

void results_define(struct results *results, parameter_columns parameters, string_list observed,
                    double precision) {
    results->precision = precision;
    EACH(name, observed)
        LIST_ADD(&results->arena, results->observed, intern(results, *name));
    EACH(parameter, parameters) {
        struct parameter_column copy = {
            intern(results, parameter->name), intern(results, parameter->axis),
            .is_hidden = parameter->is_hidden, .is_define = parameter->is_define};
        EACH(word, parameter->words)
            LIST_ADD(&results->arena, copy.words, intern(results, *word));
        LIST_ADD(&results->arena, results->parameters, copy);
    }
}

bool results_add_case(struct results *results, const struct case_summary *summary) {
    if (hash_index_add(&results->row_index, summary->id, results->rows.count) < results->rows.count)
        return false;
    struct row row = {*summary, STATUS_PENDING, .ceiling = &unknown_ceiling,
                      .reason = summary->shard_role == SHARD_ROLE_ELSEWHERE ? "in another shard"
                                                                            : "not measured yet"};
    row.summary.parameters =
        arena_new(&results->arena, results->parameters.count, sizeof(struct value));
    for (size_t i = 0; i < results->parameters.count; i++) {
        struct value value = summary->parameters[i];
        row.summary.parameters[i] =
            value.kind == VALUE_WORD ? value_word(intern(results, value.word)) : value;
    }
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        row.metrics[metric] = NAN;
    LIST_ADD(NULL, results->rows, row);
    return true;
}

static struct restart restart_from(struct arena *arena, const struct measurement *measurement) {
    _Static_assert(WARNING_COUNT <= 16, "a restart keeps its warnings in 16 bits");
    const number_list *times = &measurement->times_us;
    size_t size = times->count * sizeof *times->items;
    double *sorted = memcpy(memory_new(size, 1), times->items, size);
    struct restart restart = {
        .warnings = (uint16_t)measurement->warnings,
        .times_us = {memcpy(arena_new(arena, size, 1), times->items, size), times->count, 0},
        .median_us = stats_median(sorted, times->count),
        .compile_ms = measurement->metrics[METRIC_COMPILE_MS],
        .pipeline_ms = measurement->metrics[METRIC_PIPELINE_MS],
        .upload_ms = measurement->metrics[METRIC_UPLOAD_MS],
        .download_ms = measurement->metrics[METRIC_DOWNLOAD_MS],
        .calls = measurement->metrics[METRIC_CALLS],
        .clock_mhz = (float)measurement->metrics[METRIC_CLOCK_MHZ],
        .temperature_c = (float)measurement->metrics[METRIC_TEMPERATURE_C],
    };
    free(sorted);
    return restart;
}

static void add_steps(struct results *results, struct row *row,
                      const struct measurement *measurement) {
    for (size_t i = 0; i < measurement->steps.count; i++) {
        const struct step_time *step = &measurement->steps.items[i];
        if (i == row->steps.count)
            LIST_ADD(&results->arena, row->steps,
                     (struct step_result){intern(results, step->name), step->kind,
                                          .count = step->count});
        LIST_ADD(&results->arena, row->steps.items[i].times_us, step->time_us);
    }
}

void results_add_measurement(struct results *results, struct row *row, unsigned restart,
                             const struct measurement *measurement) {
    if (row->status != STATUS_PENDING && !status_has_times(row->status))
        return; /* a failure in any restart stands */
    if (status_has_times(measurement->status) &&
        LIST_ANY(earlier, row->restarts, earlier->number == restart))
        return; /* a repeated line is no new evidence */
    row->status = measurement->status;
    row->reason = intern(results, measurement->reason);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        row->metrics[metric] = fmax(row->metrics[metric], measurement->metrics[metric]);
    if (!status_has_times(row->status))
        return;
    if (row->timer != TIMER_AUTO && row->timer != measurement->timer) {
        row->status = STATUS_SKIPPED;
        row->reason = "its restarts could not all use the same timer";
        return;
    }
    row->timer = measurement->timer;
    struct restart added = restart_from(&results->arena, measurement);
    added.number = restart;
    added.stage = (uint8_t)row_stage(row);
    /* The array grows by one: a row has few restarts, and there are very many rows. */
    row->restarts.items = memory_resize(row->restarts.items, row->restarts.count + 1, sizeof added);
    row->restarts.items[row->restarts.count++] = added;
    /* A step's times come from the same restarts as its case's time. */
    if (row->summary.coordinates && row_restarts_in_stage(row) == 1)
        EACH(step, row->steps)
            step->times_us.count = 0;
    if (row->summary.coordinates || !row->is_selected)
        add_steps(results, row, measurement);
}

static uint64_t ceiling_key(const struct results *results, const struct row *row) {
    return results_group(results, row, 0, "threads");
}

enum { IN_FLOATS, IN_DOUBLES, ON_TENSOR_CORES, ARITHMETIC_KINDS = ON_TENSOR_CORES + TYPE_COUNT };

static size_t arithmetic_kind(const struct row *row) {
    struct arithmetic arithmetic = row->summary.arithmetic;
    return arithmetic.is_tensor             ? ON_TENSOR_CORES + arithmetic.type
           : arithmetic.type == TYPE_DOUBLE ? IN_DOUBLES
                                            : IN_FLOATS;
}

/* If ceilings are measured several times, as by shards, the highest rate counts. */
void results_add_ceilings(struct results *results, const struct row *row, const double *rates) {
    size_t position =
        hash_index_add(&results->ceiling_index, ceiling_key(results, row), results->ceilings.count);
    if (position == results->ceilings.count) {
        struct ceiling *all = arena_new(&results->arena, ARITHMETIC_KINDS, sizeof *all);
        for (size_t kind = 0; kind < ARITHMETIC_KINDS; kind++)
            all[kind] = unknown_ceiling;
        LIST_ADD(&results->arena, results->ceilings, all);
    }
    for (size_t kind = 0; kind < ARITHMETIC_KINDS; kind++) {
        struct ceiling *ceiling = &results->ceilings.items[position][kind];
        ceiling->gb_per_s = fmax(ceiling->gb_per_s, rates[CEILING_MEMORY]);
        ceiling->copy_gb_per_s = fmax(ceiling->copy_gb_per_s, rates[CEILING_COPY]);
        if (kind >= ON_TENSOR_CORES && kind != arithmetic_kind(row))
            continue;
        ceiling->gflop_per_s =
            fmax(ceiling->gflop_per_s, rates[kind == IN_FLOATS    ? CEILING_FLOAT
                                             : kind == IN_DOUBLES ? CEILING_DOUBLE
                                                                  : CEILING_TENSOR]);
        ceiling->measurement_count++;
    }
}

const struct ceiling *results_ceiling(const struct results *results, const struct row *row) {
    size_t position;
    if (row->summary.is_split ||
        !hash_index_find(&results->ceiling_index, ceiling_key(results, row), &position))
        return NULL;
    const struct ceiling *ceiling = &results->ceilings.items[position][arithmetic_kind(row)];
    return ceiling->measurement_count ? ceiling : NULL;
}

void results_withdraw_pending(struct results *results) {
    LIST_KEEP(row, results->rows, row->status != STATUS_PENDING);
    hash_index_release(&results->row_index);
    for (size_t i = 0; i < results->rows.count; i++)
        hash_index_add(&results->row_index, results->rows.items[i].summary.id, i);
}

void results_add_note(struct results *results, const char *note) {
    strings_add_once(&results->arena, &results->notes, intern(results, note));
}

struct row *results_find(const struct results *results, uint64_t id) {
    size_t position;
    return hash_index_find(&results->row_index, id, &position) ? &results->rows.items[position]
                                                               : NULL;
}

struct value results_parameter(const struct results *results, const struct row *row,
                               const char *name) {
    for (size_t i = 0; i < results->parameters.count; i++)
        if (string_equal(results->parameters.items[i].name, name))
            return row->summary.parameters[i];
    return (struct value){0};
}

uint64_t results_group(const struct results *results, const struct row *row, uint64_t before,
                       const char *name) {
    uint64_t hash = value_hash(before, row->summary.parameters[PARAMETER_BACKEND]);
    hash = value_hash(hash, row->summary.parameters[PARAMETER_DEVICE]);
    return value_hash(hash, results_parameter(results, row, name));
}

void results_release(struct results *results) {
    EACH(row, results->rows)
        free(row->restarts.items);
    free(results->rows.items);
    hash_index_release(&results->row_index);
    hash_index_release(&results->ceiling_index);
    hash_index_release(&results->word_index);
    arena_release(&results->arena);
    *results = (struct results){0};
}

struct case_name case_name(uint64_t id) {
    struct case_name name;
    snprintf(name.text, sizeof name.text, "%012" PRIx64, row_case(id));
    return name;
}

struct case_name row_name(uint64_t id) {
    struct case_name name = case_name(id);
    if (row_device_set(id))
        snprintf(name.text + CASE_ID_DIGITS, sizeof name.text - CASE_ID_DIGITS, "-%zu",
                 row_device_set(id));
    return name;
}

const char *const stage_names[] = {"screening", "measuring", "confirmation"};

enum stage row_stage(const struct row *row) {
    return row->is_selected                                ? STAGE_CONFIRMATION
           : row->summary.coordinates && !row->is_finalist ? STAGE_SCREENING
                                                           : STAGE_MEASURING;
}

unsigned row_restarts_in_stage(const struct row *row) {
    return (unsigned)LIST_COUNT(restart, row->restarts, restart->stage == row_stage(row));
}

bool row_has_device(const struct row *row) {
    return row->summary.parameters[PARAMETER_DEVICE].kind != VALUE_NONE;
}

bool row_is_screened(const struct row *row) {
    return row->summary.coordinates && row->restarts.count <= 1;
}

bool row_remembers_inputs(const struct row *row) {
    return LIST_ANY(each, row->restarts, each->warnings & WARNING_BIT(WARNING_REMEMBERS_INPUTS));
}

const double *row_readings(const struct row *row, enum stage last) {
    return row->readings[last] || !last ? row->readings[last] : row_readings(row, last - 1);
}

bool row_awaits_readings(const struct results *results, const struct row *row) {
    return results->observed.count && status_has_times(row->status) &&
           row->summary.shard_role == SHARD_ROLE_OWN &&
           (results->search.reads_counters
                ? !row->readings[row_stage(row)]
                : !row_readings(row, STAGE_CONFIRMATION) && !row_is_screened(row));
}

int rows_rank(const struct row *a, const struct row *b) {
    if (a->is_finalist != b->is_finalist)
        return b->is_finalist - a->is_finalist;
    /* Times are compared as floats, so that the journal's rounding cannot turn a tie into a win. */
    float x = (float)a->rank_us, y = (float)b->rank_us;
    return x < y ? -1 : x > y ? 1 : (a > b) - (a < b);
}

int rows_rank_by_cost(const struct row *a, const struct row *b) {
    float x = isnan(a->rank_cost) ? INFINITY : (float)a->rank_cost,
          y = isnan(b->rank_cost) ? INFINITY : (float)b->rank_cost;
    return a->is_finalist != b->is_finalist || x == y ? rows_rank(a, b) : x < y ? -1 : 1;
}

bool row_competes(const struct row *row) {
    return !row_is_screened(row) && !(row->warnings & WARNING_BIT(WARNING_OUTPUTS_DIFFER));
}

const char *search_name(struct arena *arena, const struct search_summary *search) {
    return string_equal(search->strategy, strategy_names[STRATEGY_ALL])
               ? "An exhaustive search"
               : arena_format(arena, "A %s search", search->strategy);
}

const char *search_size_text(struct arena *arena, const struct search_summary *search) {
    if (!search->cases)
        return "an unknown number of cases";
    if (search->is_exact)
        return arena_format(arena, "%.0f case%s", search->cases, search->cases > 1 ? "s" : "");
    return arena_format(arena, "about %g cases", search->cases);
}
