/* The journal's records as JSON. Private to results/. */
#pragma once

#include "results/json.h"
#include "results/results.h"

json_t *record_of_plan(setting_list settings, double precision);
json_t *record_of_case(setting_list settings, const struct case_summary *summary);
json_t *record_of_measurement(uint64_t id, unsigned restart, const struct measurement *measurement);
json_t *record_of_pick(uint64_t id);

bool record_apply(const json_t *record, struct results *results, struct error *error);
