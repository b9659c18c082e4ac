#include <math.h>
#include <string.h>

#include "analysis/baseline.h"
#include "analysis/dataset/describe.h"
#include "analysis/dataset/folder.h"
#include "base/file.h"
#include "cli/flags.h"
#include "experiment/reference_variant.h"
#include "report/best/best.h"

static const char *const format_names[] = {"table", "json", "flags", "header"};
static void (*const printers[])(const struct best *, FILE *) = {
    best_print_table, best_print_json, best_print_flags, best_print_header};

/* The reference that `baseline` adds can win only if nothing else is selected. */
static bool select_rows(struct invocation *invocation, const struct results_folder *folder,
                        const struct experiment *experiment, row_list *rows, struct error *error) {
    const struct dataset *data = &folder->data;
    struct expr *only;
    if (!dataset_read_expr(data, invocation_node(invocation, "--only"), USE_CONDITION, &only,
                           error) ||
        !dataset_select(data, data->rows, only, rows, error))
        return false;
    if (!rows->count)
        return error_set(error, "no case passes --only");
    row_list own = LIST_FILTER(
        data->arena, row, *rows,
        !reference_variant_is(experiment, (*row)->summary.parameters[PARAMETER_VARIANT]));
    *rows = own.count ? own : *rows;
    if (!data->is_unfinished && !rows_are_unfinished(*rows))
        return true;
    error_set(error, "%s is unfinished, so its winners are not known", folder->path);
    error_hint(error, "finish it with 'ksweep resume %s', or merge it with its other shards",
               folder->path);
    return error_blame_machine(error);
}

/* Doubts go to standard error, so that standard output can become a file. */
static void print_doubts(const struct best *best) {
    EACH(recipe, best->recipes) {
        const struct row *row = recipe->winner.row;
        const char *doubt =
            row->status == STATUS_UNVERIFIED ? "is unverified: no reference checked its values"
            : row->warnings ? arena_format(best->data->arena, "has the warnings: %s",
                                           warnings_string(best->data->arena, row->warnings))
            : row->baseline && row->time.low > row->baseline_time.high
                ? "is slower than its baseline"
                : NULL;
        if (doubt)
            fprintf(stderr, "Warning: the winner %s %s.\n", case_name(row->summary.id).text, doubt);
    }
    if (!best->winners.is_fewest)
        fputs("Warning: there are too many choices to try, so fewer configurations may do.\n",
              stderr);
}

static enum exit_status check_complete(const struct best *best, struct error *error) {
    const struct winners *winners = &best->winners;
    struct arena *arena = best->data->arena;
    if (winners->all.count && !winners->failures.count)
        return EXIT_OK;
    if (!winners->failures.count) {
        error_set(error, "no case has a time");
        return EXIT_NOTHING_MEASURED;
    }
    const struct row *row = winners->failures.items[0];
    error_set(error, "no winner for %s, such as that of case %s, which is %s",
              describe_count(arena, winners->failures.count, "problem"),
              case_name(row->summary.id).text,
              status_has_times(row->status) && isnan(row->cost) ? "without a value for 'minimize'"
              : status_has_times(row->status) ? "not measured in full, or differs from the others"
                                              : status_names[row->status]);
    error_hint(error, "leave such problems out with --only");
    return EXIT_CASE_FAILED;
}

static int run(struct invocation *invocation, struct error *error) {
    const struct node *format_flag = invocation_node(invocation, "--format"),
                      *within = invocation_node(invocation, "--within");
    struct results_folder folder = {0};
    struct experiment experiment = {0};
    struct plan plan = {0};
    struct best best = {.data = &folder.data};
    struct plan_selection all = {0};
    memset(all.backends, true, sizeof all.backends);
    row_list rows;
    int format = 0;
    bool ok = (!format_flag ||
               node_choice(format_flag, STRINGS(format_names), "format", &format, error)) &&
              (!within || node_fraction(within, &best.within, error)) &&
              results_folder_init(&folder, invocation->operands.items[0], error) &&
              experiment_init(&experiment, path_join(&folder.arena, folder.path, folder.run.path),
                              folder.run.options.settings, error) &&
              baseline_apply(&folder.data, &folder.results, &experiment, NULL, error) &&
              plan_init(&plan, &experiment, &all, error) &&
              select_rows(invocation, &folder, &experiment, &rows, error);
    enum exit_status status = EXIT_BAD_INPUT;
    if (ok) {
        best.name = folder.run.name;
        best.winners = winners_of(&folder.data, rows, best.within);
        status =
            best_add_recipes(&best, &plan, error) ? check_complete(&best, error) : EXIT_BAD_INPUT;
    }
    if (status != EXIT_BAD_INPUT && best.recipes.count) {
        printers[format](&best, stdout);
        fflush(stdout);
        print_doubts(&best);
    }
    plan_release(&plan);
    experiment_release(&experiment);
    results_folder_release(&folder);
    return (int)status;
}

static const struct flag flags[] = {
    {"--format", "F", "table (the default), json, flags for a compiler, or a C header", false},
    {"--only", "EXPR", "choose among the cases where this holds", false},
    {"--within", "N%", "the fewest configurations that keep each problem within N% of its best",
     false},
    {0},
};

const struct cli_command best_command = {
    "best", "DIR", 1, 1, "Print the winner of each problem and device, ready to use", flags, run,
};
