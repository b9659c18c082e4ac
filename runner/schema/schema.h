/* Descriptions of ksweep's files for other programs, made from the tables that it reads and writes
 * them by. Each result is a new reference. */
#pragma once

#include "results/json.h"

/* JSON Schemas, of draft 7. */
json_t *schema_of_experiment(struct arena *arena);
json_t *schema_of_run(struct arena *arena);

/* Table Schemas, as Frictionless Data defines them. */
json_t *schema_of_results(struct arena *arena);
json_t *schema_of_samples(struct arena *arena);
json_t *schema_of_steps(struct arena *arena);

#define JSON_SCHEMA_DRAFT "http://json-schema.org/draft-07/schema#"
