#include "analysis/baseline.h"

#include <math.h>

#include "analysis/claims/verdict.h"
#include "experiment/reference_variant.h"

static bool names_any(const struct expr *expr, const char *names, struct arena *arena) {
    if (expr->kind == EXPR_NAME && strings_find(string_split(arena, names, " "), expr->name) >= 0)
        return true;
    return LIST_ANY(operand, expr->operands, names_any(*operand, names, arena));
}

/* A case and its baseline have one problem, and agree in each of these sets of columns. A condition
 * that names a column of a set frees all of that set. NULL stands for `baseline: reference`. */
static key_list shared_keys(const struct dataset *data, const struct expr *condition) {
    static const struct {
        const char *shared, *freeing;
    } sets[] = {{"backend device", "backend device"},
                {"timer", "backend device timer"},
                {"cache", "cache"},
                {"run", "experiment run host commit started"}};
    key_list keys = {0};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        if (condition ? names_any(condition, sets[i].freeing, data->arena)
                      : string_starts(sets[i].freeing, "backend"))
            continue;
        string_list names = string_split(data->arena, sets[i].shared, " ");
        EACH(name, names) {
            const struct column *column = dataset_column(data, *name);
            if (column && column->parameter &&
                (!string_equal(*name, "run") || data->results->is_of_many_runs))
                LIST_ADD(data->arena, keys, column);
        }
    }
    return keys;
}

static uint64_t key_of(const struct dataset *data, const struct row *row, key_list keys) {
    uint64_t hash = row->summary.problem;
    EACH(key, keys)
        hash = value_hash(
            hash, row->summary.parameters[(*key)->parameter - data->results->parameters.items]);
    return hash;
}

/* The user may have named a variant `reference`. A --spec file has no variants, so there the name
 * alone decides. */
static bool is_reference(const struct experiment *experiment, const struct row *row) {
    struct value name = row->summary.parameters[PARAMETER_VARIANT];
    return value_equal(name, value_word(REFERENCE_VARIANT)) ||
           reference_variant_is(experiment, name) ||
           (!experiment_has_code(experiment) && name.kind == VALUE_WORD &&
            string_starts(name.word, REFERENCE_VARIANT "_"));
}

static void assign(const struct dataset *data, struct results *results, row_list candidates,
                   key_list keys, row_list *picks) {
    struct arena *arena = data->arena;
    struct hash_index positions = {0};
    uint64_t *hashes = arena_new(arena, candidates.count, sizeof *hashes);
    for (size_t i = 0; i < candidates.count; i++)
        hash_index_add(&positions, hashes[i] = key_of(data, candidates.items[i], keys),
                       positions.count);
    group_list groups = rows_partition(arena, candidates, hashes);
    struct pick *chosen = arena_new(arena, groups.count, sizeof *chosen);
    for (size_t i = 0; i < groups.count; i++) {
        chosen[i] = pick_fastest(arena, groups.items[i]);
        if (picks && (chosen[i].candidates.count > 1 || row_is_screened(chosen[i].row)))
            LIST_ADD(arena, *picks, chosen[i].row);
        else if (chosen[i].candidates.count > 1 && !chosen[i].row->confirmation_count)
            results_add_note(results, "A baseline is the fastest of several cases, and was not "
                                      "measured afresh. Speed-ups over it may be too low.");
    }
    EACH(row, results->rows) {
        size_t position;
        bool has_one = status_has_times(row->status) &&
                       hash_index_find(&positions, key_of(data, row, keys), &position);
        row->baseline = has_one ? chosen[position].row : NULL;
        row->baseline_time = has_one ? chosen[position].time : (struct estimate){NAN, NAN, NAN};
    }
    hash_index_release(&positions);
}

static bool read_condition(const struct dataset *data, const struct node *node,
                           struct expr **condition, struct error *error) {
    if (!dataset_read_expr(data, node, USE_ANY, condition, error))
        return false;
    const struct expr *measure = dataset_find_measure(data, *condition);
    if (measure)
        return error_at(error, measure->at,
                        "a baseline is chosen by the cases' settings, and '%s' is a result",
                        measure->name);
    if ((*condition)->kind != EXPR_LITERAL)
        return dataset_bind(data, *condition, USE_CONDITION, error);
    error_at(error, node->at, "a baseline is a condition, or the word reference");
    return error_hint(error, "such as baseline: variant == %s", node->text);
}

bool baseline_apply(struct dataset *data, struct results *results,
                    const struct experiment *experiment, row_list *picks, struct error *error) {
    const struct node *node = node_get(experiment->root, "baseline");
    if (!node)
        return true;
    bool is_unfinished = data->is_unfinished;
    results->has_baseline = true;
    dataset_init(data, results, data->arena);
    data->is_unfinished = is_unfinished;
    struct expr *condition = NULL;
    row_list candidates;
    if (string_equal(node->text, REFERENCE_VARIANT))
        candidates = LIST_FILTER(data->arena, row, data->rows, is_reference(experiment, *row));
    else if (!read_condition(data, node, &condition, error) ||
             !dataset_select(data, data->rows, condition, &candidates, error))
        return false;
    assign(data, results, rows_timed(data->arena, candidates), shared_keys(data, condition), picks);
    size_t without =
        LIST_COUNT(row, results->rows, status_has_times(row->status) && !row->baseline);
    if (without && !picks)
        results_add_note(results,
                         arena_format(data->arena,
                                      "No speed-up for %zu of the cases with times: %s.", without,
                                      candidates.count ? "no baseline of their problem has a time"
                                                       : "no case of this run is a baseline"));
    return true;
}

bool baseline_names(const struct experiment *experiment, const char *name) {
    const struct node *node = node_get(experiment->root, "baseline");
    struct arena arena = {0};
    const struct expr *condition = node ? node_expr(&arena, node, &(struct error){0}) : NULL;
    bool names = condition && names_any(condition, name, &arena);
    arena_release(&arena);
    return names;
}
