/* The Table Schemas of the CSV files. */
#include "results/columns.h"

#include "job/counters.h"
#include "results/csv_files.h"
#include "schema/schema.h"

/* The parameter columns that have the same name in every experiment. */
static const struct csv_column fixed_parameters[] = {
    {"variant", "string", "", "the variant's name"},
    {"backend", "string", "", "cuda, opencl, vulkan or cpu"},
    {"device", "string", "", "the device's name"},
    {"block", "any", "threads", "the size of a block, or auto"},
    {"grid", "any", "blocks", "the size of the grid, or auto"},
    {"cache", "string", "", "cold, warm or dirty"},
    {0},
};

static const char *type_of(enum column_id id) {
    switch (id) {
    case COLUMN_CASE:
    case COLUMN_STATUS:
    case COLUMN_REASON:
    case COLUMN_TIMER:
    case COLUMN_WARNINGS:
    case COLUMN_PROBLEM:
    case COLUMN_STAGE:
    case COLUMN_BASELINE_CASE:
    case COLUMN_OCCUPANCY_BOUND: return "string";
    case COLUMN_SAMPLES:
    case COLUMN_RESTARTS:
    case COLUMN_WINNER:
    case COLUMN_BEST: return "integer";
    default: return "number";
    }
}

static json_t *add_column(json_t *schema, struct csv_column column) {
    json_t *json = json_pack("{ss,ss,ss}", "name", column.name, "type", column.type, "description",
                             column.help);
    json_put_text(json, "unit", column.unit);
    json_array_append_new(json_object_get(schema, "fields"), json);
    return json;
}

static void add_columns(json_t *schema, const struct csv_column *table) {
    for (; table && table->name; table++)
        add_column(schema, *table);
}

/* `match` says how a file's columns relate to those listed, which are then found by name. */
static json_t *table_schema(const char *title, const char *description, const char *match,
                            const struct csv_column *columns) {
    json_t *schema = json_pack("{ss,ss,ss,ss,s[]}", "$schema",
                               "https://datapackage.org/profiles/2.0/tableschema.json", "title",
                               title, "description", description, "fieldsMatch", match, "fields");
    add_columns(schema, columns);
    return schema;
}

json_t *schema_of_results(struct arena *arena) {
    json_t *schema = table_schema(
        "ksweep results.csv",
        "A row for each case. Each parameter, define and axis has a column under its own name too, "
        "and a counter has one only if it is observed. What is not known is empty.",
        "partial", NULL);
    for (enum column_id id = 0; id < COLUMN_COUNT; id++) {
        const struct column_info *info = &column_infos[id];
        json_t *json = add_column(
            schema, (struct csv_column){info->name, type_of(id), info->unit, info->help});
        if (id == COLUMN_CASE)
            add_columns(schema, fixed_parameters);
        if (id == COLUMN_STATUS)
            json_object_set_new(
                json, "constraints",
                json_pack("{so}", "enum", json_from_strings(STRINGS(status_names))));
    }
    for (const struct counter_info *info = counter_infos; info < counter_infos + COUNTER_COUNT;
         info++)
        add_column(schema, (struct csv_column){info->name, "number", info->unit,
                                               arena_format(arena, "if observed: %s", info->help)});
    return schema;
}

json_t *schema_of_samples(struct arena *arena) {
    (void)arena;
    return table_schema("ksweep samples.csv", "A row for each sample of a case with times.",
                        "subset", sample_columns);
}

json_t *schema_of_steps(struct arena *arena) {
    (void)arena;
    return table_schema("ksweep steps.csv", "A row for each step of a case with times.", "subset",
                        step_columns);
}
