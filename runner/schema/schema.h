/* Describes ksweep's files to other programs, from the same tables that ksweep reads and writes
 * them by. The caller owns each result. */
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
