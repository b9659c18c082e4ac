/* The field tables give each key's kinds, default and help. This file adds how they nest. */
#include <ctype.h>

#include "base/dtype.h"
#include "base/embedded.h"
#include "experiment/keys_and_defaults.h"
#include "experiment/options.h"
#include "job/counters.h"
#include "plan/symbols/declare.h"
#include "report/plots/plot.h"
#include "report/plots/style.h"
#include "report/tables/spec.h"
#include "schema/schema.h"

/* The definitions that come from a table. embedded/forms.json has the others. */
static const struct definition {
    const char *name;
    const struct field *table;
    unsigned needed;
    bool may_be_partial; /* a variant can complete it */
} definitions_from_tables[] = {
    {"variant", experiment_fields, .needed = FIELD_IN_VARIANT},
    {"helper", experiment_fields, .needed = FIELD_IN_HELPER},
    {"buffer", buffer_fields, .may_be_partial = true},
    {"step", .table = step_fields},
    {"copy", .table = copy_fields},
    {"tensor_map", .table = tensor_map_fields},
    {"image", .table = image_fields},
    {"init", .table = init_fields},
    {"random", .table = random_fields},
    {"normal", .table = normal_fields},
    {"launch", .table = launch_fields},
    {"shape", .table = shape_fields},
    {"range", .table = range_fields},
    {"work", .table = work_fields},
    {"search", .table = search_fields},
    {"plot", .table = plot_fields},
    {"style", .table = style_fields},
    {"table", .table = table_fields},
    {"claim", .table = claim_fields},
    {"published", .table = published_fields},
};

/* A link names the definitions that a key's value follows: as a map, as a list's item, and as a
 * scalar. The links of experiment_fields also apply to a step's keys. */
static const struct link {
    const struct field *table;
    const char *keys, *map, *item, *scalar;
} links[] = {
    {experiment_fields, "source", .map = "source_map", .item = "one_source"},
    {experiment_fields, "kernel flags libs compiler", .map = "by_backend"},
    {experiment_fields, "params defines for also_check", .map = "values"},
    {experiment_fields, "setup reference check", .map = "helper"},
    {experiment_fields, "args", .item = "argument"},
    {experiment_fields, "steps", .item = "step"},
    {experiment_fields, "plots", .item = "plot"},
    {experiment_fields, "tables", .item = "table"},
    {experiment_fields, "labels", .map = "texts_by_name"},
    {published_fields, "rename", .map = "texts_by_name"},
    {plot_fields, "x_range y_range", .item = "range_end"},
    {experiment_fields, "claims", .item = "claim"},
    {experiment_fields, "published", .item = "published"},
    {experiment_fields, "version repetitions restarts warmup seed", .scalar = "count"},
    {experiment_fields, "spacing timeout compile_timeout", .scalar = "duration"},
    {experiment_fields, "precision", .scalar = "percentage"},
    {buffer_fields, "outliers", .scalar = "percentage"},
    {launch_fields, "items", .map = "shape"},
    {launch_fields, "grid block cluster", "range_or_shape", .item = "size"},
    {experiment_fields, "devices", "range", .item = "axis_item"},
    {launch_fields, "threads carveout", "range", .item = "axis_item"},
    {shape_fields, "x y z", "range", .item = "axis_item"},
    {search_fields, "cases", .scalar = "count"},
    {search_fields, "time", .scalar = "duration"},
    {published_fields, "within", .scalar = "percentage"},
};

/* A map follows the definition that has its key's name, unless a link says otherwise. */
static struct link link_of(struct arena *arena, const struct field *table, const char *key) {
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (links[i].table == (table == step_fields ? experiment_fields : table) &&
            strings_find(string_split(arena, links[i].keys, " "), key) >= 0)
            return links[i];
    return (struct link){table, key, .map = key};
}

struct keywords {
    const struct field *table;
    const char *key;
    string_list words;
    bool is_closed; /* no expression or other name can stand there */
};

static struct keywords keywords_of(struct arena *arena, const struct field *table,
                                   const char *key) {
    static const char *const axes[] = {"x", "y", "z"}, *const automatic[] = {"auto"};
    static const char *const inits[] = {"random", "normal", "nan", "inf"};
    static const char *const no_search[] = {"none"};
    string_list counters = {0}, kinds = STRINGS(chart_kind_names);
    kinds.count = CHART_PLOT_KINDS;
    for (enum counter_id counter_id = 0; counter_id < COUNTER_COUNT; counter_id++)
        LIST_ADD(arena, counters, counter_infos[counter_id].name);
    const struct keywords all[] = {
        {experiment_fields, "backend", mode_words(arena, "backend"), true},
        {experiment_fields, "isolate", STRINGS(isolation_names), true},
        {experiment_fields, "sanitize", STRINGS(sanitizing_names), true},
        {experiment_fields, "observe", counters, false},
        {experiment_fields, "search", STRINGS(no_search), true},
        {experiment_fields, "memory", STRINGS(memory_names), true},
        {experiment_fields, "arrays", STRINGS(array_library_names), true},
        {step_fields, "arrays", STRINGS(array_library_names), true},
        {step_fields, "memory", STRINGS(memory_names), true},
        {search_fields, "strategy", STRINGS(strategy_names), true},
        {buffer_fields, "type", dtype_names(arena), false},
        {buffer_fields, "role", STRINGS(role_names), true},
        {buffer_fields, "order", STRINGS(order_names), true},
        {buffer_fields, "init", STRINGS(inits), false},
        {launch_fields, "block", STRINGS(automatic), false},
        {work_fields, "arithmetic", STRINGS(arithmetic_names), true},
        {plot_fields, "kind", kinds, true},
        {plot_fields, "log", STRINGS(axes), true},
        {plot_fields, "parts", STRINGS(part_names), true},
        {plot_fields, "mean", STRINGS(mean_names), true},
        {table_fields, "mean", STRINGS(mean_names), true},
        {style_fields, "legend", STRINGS(legend_names), true},
        {published_fields, "match", STRINGS(match_names), true},
        {published_fields, "statistic", STRINGS(statistic_names), true},
        {published_fields, "decimal", STRINGS(decimal_mark_names), true},
    };
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].table == table && string_equal(all[i].key, key))
            return all[i];
    return (struct keywords){.words = mode_words(arena, key)};
}

/* Matches the words in any letter case, which JSON Schema has no flag for. */
static const char *pattern_of(struct arena *arena, string_list words) {
    struct text pattern = {0};
    EACH(word, words) {
        text_add(&pattern, pattern.length ? "|" : "^(");
        for (const char *letter = *word; *letter; letter++)
            text_format(&pattern, "[%c%c]", *letter, toupper((unsigned char)*letter));
    }
    text_add(&pattern, ")$");
    return text_finish(&pattern, arena);
}

static json_t *reference_to(struct arena *arena, const char *definition) {
    return json_pack("{ss}", "$ref", arena_format(arena, "#/definitions/%s", definition));
}

/* The words go in an `enum`, which an editor offers as completions. */
static json_t *describe_words(struct arena *arena, struct keywords keywords) {
    json_t *others = keywords.is_closed
                         ? json_pack("{s[ssss],ss}", "type", "string", "array", "object", "null",
                                     "pattern", pattern_of(arena, keywords.words))
                         : json_object();
    return json_pack("[{so},o]", "enum", json_from_strings(keywords.words), others);
}

static json_t *describe_types(unsigned kinds) {
    json_t *types =
        kinds & NODE_SCALAR ? json_pack("[sss]", "string", "number", "boolean") : json_array();
    if (kinds & NODE_LIST)
        json_array_append_new(types, json_string("array"));
    if (kinds & NODE_MAP)
        json_array_append_new(types, json_string("object"));
    json_array_append_new(types, json_string("null"));
    return types;
}

static json_t *describe_field(struct arena *arena, const struct field *table,
                              const struct field *field) {
    struct link link = link_of(arena, table, field->name);
    struct keywords keywords = keywords_of(arena, table, field->name);
    json_t *json = json_pack("{ss,so}", "description",
                             arena_format(arena, "'%s' is %s.", field->name, field->help), "type",
                             describe_types(field->kinds));
    json_t *fallback = field->fallback ? json_loads(field->fallback, JSON_DECODE_ANY, NULL) : NULL;
    if (field->fallback)
        json_object_set_new(json, "default", fallback ? fallback : json_string(field->fallback));
    if (keywords.words.count)
        json_object_set_new(json, "anyOf", describe_words(arena, keywords));
    if (link.scalar || (field->kinds & NODE_MAP))
        json_object_set_new(
            json, "allOf",
            json_pack("[o]", reference_to(arena, link.scalar ? link.scalar : link.map)));
    if (!(field->kinds & NODE_LIST))
        return json;
    json_t *item =
        json_pack("{s[o]}", "allOf", reference_to(arena, link.item ? link.item : "scalar"));
    if (keywords.words.count)
        json_object_set_new(item, "anyOf", describe_words(arena, keywords));
    for (size_t i = 0; i < COUNT_OF(definitions_from_tables); i++)
        if (string_equal(definitions_from_tables[i].name, link.item))
            json_object_set_new(item, "type", json_string("object"));
    json_object_set_new(json, "items", item);
    return json;
}

/* The result has no `type`, so it constrains a key's value only if that is a map. */
static json_t *describe_table(struct arena *arena, const struct definition *definition) {
    json_t *properties = json_object(), *required = json_array();
    for (const struct field *field = definition->table; field->name; field++) {
        if ((field->traits & definition->needed) == definition->needed)
            json_object_set_new(properties, field->name,
                                describe_field(arena, definition->table, field));
        if ((field->traits & FIELD_REQUIRED) && !definition->may_be_partial)
            json_array_append_new(required, json_string(field->name));
    }
    json_t *json = json_pack("{so,sb}", "properties", properties, "additionalProperties", false);
    if (json_array_size(required))
        json_object_set(json, "required", required);
    json_decref(required);
    return json;
}

static json_t *describe_by_backend(struct arena *arena, const char *form) {
    string_list names = mode_words(arena, "backend");
    json_t *properties = json_object();
    EACH(name, names)
        json_object_set_new(properties, *name, reference_to(arena, form));
    return json_pack("{so,s{so},sb}", "properties", properties, "patternProperties",
                     pattern_of(arena, names), reference_to(arena, form), "additionalProperties",
                     false);
}

json_t *schema_of_experiment(struct arena *arena) {
    json_t *definitions = json_loads(embedded_text("schema/embedded/forms.json"), 0, NULL);
    json_object_set_new(definitions, "by_backend", describe_by_backend(arena, "texts"));
    json_object_set_new(definitions, "source_by_backend", describe_by_backend(arena, "one_source"));
    for (size_t i = 0; i < COUNT_OF(definitions_from_tables); i++)
        json_object_set_new(definitions, definitions_from_tables[i].name,
                            describe_table(arena, &definitions_from_tables[i]));
    json_t *root = json_pack("{ss,ss,ss,s{s{ss}}}", "$schema", JSON_SCHEMA_DRAFT, "title",
                             "ksweep experiment", "type", "object", "patternProperties", "^x-",
                             "description", "Ignored, as a place for anchors.");
    json_object_update_new(root,
                           describe_table(arena, &(struct definition){.table = experiment_fields}));
    json_object_del(json_object_get(root, "properties"), "call"); /* not at the top level */
    json_object_set_new(root, "definitions", definitions);
    return root;
}
