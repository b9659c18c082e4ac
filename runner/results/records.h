/* The journal's records as JSON. Private to results/. */
#pragma once

#include "results/journal.h"
#include "results/json.h"

json_t *record_of_plan(parameter_columns parameters, string_list observed, double precision);
json_t *record_of_case(parameter_columns parameters, const struct case_summary *summary);
json_t *record_of_measurement(uint64_t id, unsigned restart, const struct measurement *measurement);
json_t *record_of_readings(const char *kind, uint64_t id, string_list names,
                           const struct measurement *measurement);
json_t *record_of_sanitized(uint64_t id, string_list notes);
json_t *record_of_selection(uint64_t id);
json_t *record_of_disagreement(uint64_t id, double ratio);

void put_coordinates(json_t *record, const struct coordinates *coordinates);
const struct coordinates *get_coordinates(const json_t *record, struct arena *arena); /* or NULL */
bool search_record_apply(const json_t *record, struct results *results, struct error *error);

/* The id of the row that a record is about. */
uint64_t record_row(const json_t *record);
void record_set_row(json_t *record, uint64_t id);

bool record_apply(const json_t *record, struct results *results, struct error *error);

/* Takes the record, applies it and writes it, without flushing. */
bool journal_add(struct journal *journal, json_t *record, struct error *error);
/* Lends each whole line of a journal to `visit`, in order. */
bool journal_visit(const char *path, bool (*visit)(json_t *record, void *context, struct error *),
                   void *context, struct error *error);
