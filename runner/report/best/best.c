#include "report/best/best.h"

#include <float.h>
#include <math.h>

#include "analysis/dataset/describe.h"
#include "base/process.h"
#include "plan/recall.h"
#include "render/document/document.h"
#include "render/document/printable.h"
#include "results/csv_files.h"
#include "results/json.h"

/* A launch has the parameters from block_x on, but for those that say how it is measured. */
static void add_settings(const struct dataset *data, struct recipe *recipe) {
    static const char *const of_measuring[] = {"compiler", "compile_cache", "timer", "cache"};
    const parameter_columns *parameters = &data->results->parameters;
    bool is_launch = false;
    for (size_t i = PARAMETER_DEVICE + 1; i < parameters->count; i++) {
        const struct parameter_column *parameter = &parameters->items[i];
        struct setting setting = {parameter->name, recipe->winner.row->summary.parameters[i]};
        is_launch |= string_equal(setting.name, "block_x");
        if (setting.value.kind && !parameter->is_define && (is_launch || !parameter->is_hidden) &&
            strings_find(STRINGS(of_measuring), setting.name) < 0)
            LIST_ADD(data->arena, recipe->settings[is_launch ? SETTING_LAUNCH : SETTING_PARAM],
                     setting);
    }
    EACH(define, recipe->program.defines)
        LIST_ADD(data->arena, recipe->settings[SETTING_DEFINE],
                 (struct setting){define->name, define->value});
}

bool best_add_recipes(struct best *best, const struct plan *plan, struct error *error) {
    const struct dataset *data = best->data;
    EACH(winner, best->winners.all) {
        struct recipe recipe = {.winner = *winner};
        if (!plan_recall_program(plan, data->results->parameters, winner->row->summary.parameters,
                                 data->arena, &recipe.program, error))
            return false;
        add_settings(data, &recipe);
        LIST_ADD(data->arena, best->recipes, recipe);
    }
    return true;
}

const char *best_describe_problem(const struct best *best, const struct recipe *recipe) {
    return printable(best->data->arena,
                     describe_row(best->data, recipe->winner.row, best->winners.problem_axes));
}

const char *value_as_code(struct arena *arena, struct value value) {
    struct text code = {0};
    value_print_code(&code, value);
    return text_finish(&code, arena);
}

static double slowdown_of(const struct winner *winner) {
    return winner->row == winner->best ? 1 : winner->row->cost / winner->best->cost;
}

static void add_row(const struct best *best, const struct winner *winner, key_list keys,
                    struct table *table) {
    const struct row *row = winner->row;
    struct arena *arena = table->arena;
    table_add_row(table, TONE_PLAIN, false);
    EACH(key, keys)
        table_add_text(table, describe_setting(best->data, row, *key));
    table_add_text(table, describe_measure(arena, COLUMN_TIME, row->time.value));
    table_add_text(table, describe_interval(arena, row->time));
    table_add_text(table, best->within ? arena_format(arena, "%.2fx", slowdown_of(winner)) : "");
    table_add_text(table, winner->tie_count && !best->within
                              ? arena_format(arena, "%zu", winner->tie_count)
                              : "");
    table_add_text(table, case_name(row->summary.id).text);
    table_add_text(table, warnings_string(arena, row->warnings));
}

void best_print_table(const struct best *best, FILE *stream) {
    static const char *const headings[] = {"time", "95% interval", "vs best",
                                           "ties", "case",         "warnings"};
    const struct dataset *data = best->data;
    struct table table = {.arena = data->arena};
    key_list keys = {0};
    LIST_ADD_ALL(data->arena, keys, best->winners.problem_axes);
    LIST_ADD_ALL(data->arena, keys, best->winners.tuned_axes);
    EACH(key, keys)
        table_add_column(&table, (*key)->name, column_has_numbers(data, data->rows, *key));
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_add_column(&table, headings[i], i + 2 < COUNT_OF(headings));
    EACH(winner, best->winners.all)
        add_row(best, winner, keys, &table);
    table_print_plain(table, stream);
    if (best->within)
        fprintf(stream, "%s for %s, each within %g%% of its best.\n",
                describe_count(data->arena, best->winners.configuration_count, "configuration"),
                describe_count(data->arena, best->winners.all.count, "problem"),
                100 * best->within);
}

static string_list flags_of(struct arena *arena, const struct recipe *recipe) {
    string_list flags = {0};
    LIST_ADD_ALL(arena, flags, recipe->program.flags);
    EACH(define, recipe->settings[SETTING_DEFINE])
        strings_format(arena, &flags, "-D%s=%s", define->name, value_as_code(arena, define->value));
    return flags;
}

/* JSON has no infinity, and jansson no unsigned integers, so those are strings. */
static json_t *json_of_settings(struct arena *arena, setting_list settings) {
    json_t *json = json_object();
    EACH(setting, settings) {
        bool is_text = setting->value.kind == VALUE_UNSIGNED ||
                       (setting->value.kind == VALUE_REAL && !isfinite(setting->value.real));
        json_object_set_new(json, setting->name,
                            is_text ? json_from_text(value_string(arena, setting->value))
                                    : json_from_value(setting->value));
    }
    return json;
}

static json_t *json_of_recipe(const struct dataset *data, const struct recipe *recipe) {
    static const char *const kinds[] = {"params", "defines", "launch"};
    static const char *const columns[] = {"case",      "problem",    "variant", "backend",
                                          "device",    "cache",      "status",  "time_us",
                                          "ci_low_us", "ci_high_us", "warnings"};
    json_t *json = json_object();
    EACH(column, data->columns)
        if (strings_find(STRINGS(columns), column->name) >= 0)
            json_object_set_new(
                json, column->name,
                json_from_value(csv_measured(dataset_cell(data, recipe->winner.row, column))));
    json_object_set_new(json, "vs_best",
                        json_from_value(csv_measured(value_number(slowdown_of(&recipe->winner)))));
    json_object_set_new(json, "source", json_from_text(recipe->program.source));
    json_object_set_new(json, "kernel", json_from_text(recipe->program.kernel));
    for (enum setting_kind kind = 0; kind < SETTING_KIND_COUNT; kind++)
        json_object_set_new(json, kinds[kind],
                            json_of_settings(data->arena, recipe->settings[kind]));
    json_object_set_new(json, "flags", json_from_strings(flags_of(data->arena, recipe)));
    return json;
}

void best_print_json(const struct best *best, FILE *stream) {
    json_t *all = json_array();
    EACH(recipe, best->recipes)
        json_array_append_new(all, json_of_recipe(best->data, recipe));
    size_t digits = DBL_DIG; /* more would show 0.1 as 0.10000000000000001 */
    json_dumpf(all, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(digits));
    fputc('\n', stream);
    json_decref(all);
}

/* Where winners differ, a comment names each line's problem. A compiler refuses the comment, so
 * that it cannot be given several winners' flags by mistake. */
void best_print_flags(const struct best *best, FILE *stream) {
    struct arena *arena = best->data->arena;
    string_list lines = {0};
    EACH(recipe, best->recipes)
        LIST_ADD(arena, lines, shell_words(arena, flags_of(arena, recipe)));
    bool differ = LIST_ANY(line, lines, !string_equal(*line, lines.items[0]));
    if (!LIST_ANY(line, lines, **line))
        fputs("Warning: the winner has no flags or defines. --format json has its launch.\n",
              stderr);
    for (size_t i = 0; i < lines.count && (differ || !i); i++)
        fprintf(stream, "%s%s%s\n", lines.items[i], differ ? "  # " : "",
                differ ? best_describe_problem(best, &best->recipes.items[i]) : "");
}
