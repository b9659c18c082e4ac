#include "analysis/analysis.h"

#include "analysis/baseline.h"
#include "analysis/dataset/describe.h"
#include "base/file.h"

/* An absolute path would not lead to the copy under inputs/, so the folder could not be moved. */
const char *analysis_spec_find_file(struct analysis_spec *spec, const struct node *node,
                                    struct error *error) {
    struct arena *arena = spec->data->arena;
    const char *path = path_join(arena, path_folder(arena, spec->experiment->path), node->text);
    if (*node->text == '/') {
        error_at(error, node->at, "this path must be relative to the experiment file");
        return NULL;
    }
    if (!file_exists(path)) {
        error_at(error, node->at, "there is no file %s", path);
        error_hint(error, "paths are relative to the experiment file");
        return NULL;
    }
    strings_add_once(arena, &spec->files, node->text);
    return path;
}

static bool add_claim(struct analysis_spec *spec, const struct node *node, struct error *error) {
    struct claim claim;
    if (!claim_read(spec->data, node, &claim, error) ||
        !describe_check_title(spec->data, node_get(node, "says"), error))
        return false;
    LIST_ADD(spec->data->arena, spec->claims, claim);
    return true;
}

static bool add_published(struct analysis_spec *spec, const struct node *node,
                          struct error *error) {
    if (!fields_check(node, published_fields, "a published table", 0, error))
        return false;
    const char *path = analysis_spec_find_file(spec, node_get(node, "table"), error);
    struct published published;
    if (!path || !published_read(spec->data, node, path, spec->is_stored, &published, error))
        return false;
    LIST_ADD(spec->data->arena, spec->published, published);
    return true;
}

bool analysis_spec_read(struct analysis_spec *spec, struct error *error) {
    const struct node *root = spec->experiment->root;
    const struct node *claims = node_as_list(spec->data->arena, node_get(root, "claims"));
    const struct node *tables = node_as_list(spec->data->arena, node_get(root, "published"));
    struct errors errors = {.error = error};
    EACH(item, claims->items)
        errors_try(&errors, add_claim(spec, *item, error));
    EACH(item, tables->items)
        errors_try(&errors, add_published(spec, *item, error));
    return errors_finish(&errors);
}

bool analysis_judge(struct analysis *analysis, const struct analysis_spec *spec,
                    struct error *error) {
    const struct dataset *data = spec->data;
    analysis->claims.is_expected = arena_new(data->arena, data->rows.count, sizeof(bool));
    struct error later;
    bool ok = true;
    EACH(claim, spec->claims)
        ok &= claim_judge(data, claim, &analysis->claims, ok ? error : &later);
    EACH(published, spec->published)
        ok &= published_judge(data, published, &analysis->matches, &analysis->claims,
                              ok ? error : &later);
    return ok;
}

bool analysis_case_fails(const struct analysis *analysis, const struct results *results,
                         const struct row *row) {
    const bool *is_expected = analysis->claims.is_expected;
    if (is_expected && is_expected[row - results->rows.items])
        return false;
    bool was_left = row->status == STATUS_SKIPPED ||
                    (row->status == STATUS_PENDING && row->summary.shard_role == SHARD_ROLE_OWN);
    return status_is_failure(row->status) || (analysis->is_strict && was_left);
}

bool analysis_claim_fails(const struct analysis *analysis, const struct claim_result *claim,
                          enum verdict verdict) {
    return claim->is_required &&
           (verdict == VERDICT_FAILS ||
            (analysis->is_strict && (verdict != VERDICT_HOLDS || claim->is_partial)));
}

static bool analysis_fails(const struct analysis *analysis, const struct results *results) {
    EACH(claim, analysis->claims.all)
        if (LIST_ANY(group, claim->groups, analysis_claim_fails(analysis, claim, group->verdict)))
            return true;
    return LIST_ANY(row, results->rows, analysis_case_fails(analysis, results, row));
}

enum exit_status analysis_exit_status(const struct analysis *analysis,
                                      const struct results *results, struct error *error) {
    struct analysis lenient = *analysis;
    lenient.is_strict = false;
    if (analysis_fails(&lenient, results))
        return EXIT_CASE_FAILED;
    if (analysis_fails(analysis, results)) {
        error_set(error, "--strict: %s",
                  LIST_ANY(row, results->rows, analysis_case_fails(analysis, results, row))
                      ? "some cases are skipped or pending"
                      : "a required claim is inconclusive, or was not run in full");
        return EXIT_CASE_FAILED;
    }
    bool learned = LIST_ANY(row, results->rows,
                            status_has_times(row->status) ||
                                analysis->claims.is_expected[row - results->rows.items]);
    return learned ? EXIT_OK : EXIT_NOTHING_MEASURED;
}

/* The rows come from judging, so they are the very cases that the report will judge. */
index_list analysis_rows_to_confirm(const struct experiment *experiment, struct results *results,
                                    struct arena *arena) {
    struct arena scratch = {0};
    struct dataset data;
    dataset_init(&data, results, &scratch);
    struct analysis_spec spec = {&data, experiment, .is_stored = true};
    struct analysis analysis = {0};
    struct error left_to_the_report;
    if (baseline_apply(&data, results, experiment, &analysis.claims.picks, &left_to_the_report) &&
        analysis_spec_read(&spec, &left_to_the_report))
        analysis_judge(&analysis, &spec, &left_to_the_report);
    bool *is_listed = arena_new(&scratch, results->rows.count, sizeof *is_listed);
    index_list picks = {0};
    EACH(row, analysis.claims.picks) {
        size_t position = (size_t)(*row - results->rows.items);
        if (!is_listed[position])
            LIST_ADD(arena, picks, position);
        is_listed[position] = true;
    }
    arena_release(&scratch);
    return picks;
}
