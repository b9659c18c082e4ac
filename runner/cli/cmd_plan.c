#include <math.h>

#include "backend/registry.h"
#include "base/file.h"
#include "base/units.h"
#include "cli/cmd_run.h"
#include "cli/operands.h"
#include "host/cpu.h"
#include "plan/check.h"
#include "plan/expand.h"
#include "render/document/document.h"
#include "results/csv_files.h"
#include "run/load.h"
#include "supervisor/preview.h"
#include "supervisor/scratch.h"
#include "supervisor/signals.h"

enum { MAX_LISTED_OF_A_SEARCH = 100000 };

/* What `--compile` adds to the list of cases. */
struct preview {
    struct supervisor supervisor;
    size_t counts[STATUS_COUNT];
};

static const struct {
    enum column_id column;
    enum metric metric;
} preview_columns[] = {{COLUMN_REGISTERS, METRIC_REGISTERS},
                       {COLUMN_SPILLED, METRIC_SPILLED_BYTES},
                       {COLUMN_LOCAL, METRIC_LOCAL_BYTES},
                       {COLUMN_SHARED, METRIC_SHARED_BYTES},
                       {COLUMN_KERNEL_MAX_BLOCK, METRIC_KERNEL_MAX_BLOCK}};

/* `summary` is NULL for the header. */
static value_list case_cells(const struct plan *plan, const struct case_summary *summary,
                             struct arena *arena) {
    value_list cells = {0};
    LIST_ADD(arena, cells,
             value_word(summary ? arena_string(arena, case_name(summary->id).text) : "case"));
    for (size_t i = 0; i < plan->parameters.count; i++)
        if (!plan->parameters.items[i].is_hidden)
            LIST_ADD(arena, cells,
                     summary ? summary->parameters[i] : value_word(plan->parameters.items[i].name));
    return cells;
}

/* `found` is NULL for the header. */
static void add_preview_cells(const struct measurement *found, value_list *cells,
                              struct arena *arena) {
    LIST_ADD(arena, *cells, value_word(found ? status_names[found->status] : "status"));
    for (size_t i = 0; i < COUNT_OF(preview_columns); i++) {
        double number = found ? found->metrics[preview_columns[i].metric] : 0;
        LIST_ADD(arena, *cells,
                 !found          ? value_word(column_infos[preview_columns[i].column].name)
                 : isnan(number) ? (struct value){0}
                                 : value_integer((int64_t)number));
    }
    LIST_ADD(arena, *cells, value_word(!found ? "reason" : found->reason ? found->reason : ""));
}

/* The row is printed as CSV if `table` is NULL. */
static void list_row(struct table *table, value_list cells, bool is_header, struct arena *arena) {
    if (table && !is_header)
        table_add_row(table, TONE_PLAIN, false);
    EACH(cell, cells)
        if (!table)
            csv_cell(stdout, cell == cells.items, *cell);
        else if (is_header)
            table_add_column(table, cell->word, false);
        else
            table_add_text(table, value_string(arena, *cell));
    if (!table)
        csv_end_line(stdout);
}

/* `preview` may be NULL. */
static bool list_cases(struct plan *plan, struct preview *preview, bool is_csv,
                       struct error *error) {
    struct table table = {.arena = &plan->arena};
    value_list header = case_cells(plan, NULL, &plan->arena);
    if (preview)
        add_preview_cells(NULL, &header, &plan->arena);
    list_row(is_csv ? NULL : &table, header, true, &plan->arena);
    bool ok = true;
    for (size_t index = 0; ok && index < plan->cases.count; index++) {
        struct arena arena = {0};
        struct case_summary summary;
        struct measurement found;
        ok = plan_describe(plan, index, &arena, &summary, error) &&
             (!preview || preview_case(&preview->supervisor, index, &arena, &found, error));
        value_list cells = ok ? case_cells(plan, &summary, &arena) : (value_list){0};
        if (ok && preview) {
            add_preview_cells(&found, &cells, &arena);
            preview->counts[found.status]++;
        }
        if (ok)
            list_row(is_csv ? NULL : &table, cells, false, &arena);
        arena_release(&arena);
    }
    table_print_plain(table, stdout);
    if (ok && !is_csv && !preview)
        printf("%zu case%s\n", plan->cases.count, plan->cases.count == 1 ? "" : "s");
    return ok;
}

/* Describes the search on standard error, so that standard output stays a number or a table. */
static void describe_search(struct loaded_experiment *loaded, const char *remark) {
    const struct search_terms *terms = &loaded->experiment.measuring.search;
    struct search_summary search = search_describe(&loaded->search);
    fflush(stdout);
    fprintf(stderr, "%s will choose from %s", search_name(&loaded->arena, &search),
            search_size_text(&loaded->arena, &search));
    if (terms->cases != SIZE_MAX)
        fprintf(stderr, ", and try up to %zu", terms->cases);
    if (isfinite(terms->time_s))
        fprintf(stderr, ", for up to %s", units_duration(terms->time_s).text);
    fprintf(stderr, ".%s\n", remark);
}

static bool show_search(struct loaded_experiment *loaded, bool counts, bool is_csv,
                        struct error *error) {
    struct plan *plan = &loaded->plan;
    if (!load_cases(loaded, error) ||
        (counts && !spaces_count(&loaded->search.spaces, COUNTING_IN_FULL, error)))
        return false;
    struct search_summary search = search_describe(&loaded->search);
    if (counts && !search.cases)
        return error_set(error, "too few combinations pass 'where' to estimate their number, and "
                                "there are too many to count");
    bool is_sample = !search.is_exact || search.cases > MAX_LISTED_OF_A_SEARCH;
    if (counts)
        printf("%.0f\n", search.cases);
    else if (!search_list(&loaded->search, is_sample, error) ||
             !list_cases(plan, NULL, is_csv, error))
        return false;
    describe_search(loaded, is_sample && !counts ? " Those listed are a sample." : "");
    return true;
}

static bool show_sweep(struct loaded_experiment *loaded, bool counts, bool is_csv,
                       struct error *error) {
    size_t count;
    if (!counts)
        return load_cases(loaded, error) && list_cases(&loaded->plan, NULL, is_csv, error);
    if (!plan_count(&loaded->plan, &count, error))
        return plan_find_more_errors(&loaded->plan, error);
    printf("%zu\n", count);
    return true;
}

/* Deselects every variant whose backend needs its device to compile. */
static enum exit_status select_offline(struct loaded_experiment *loaded, const char *architecture,
                                       struct error *error) {
    bool has_kernels = false;
    EACH(target, loaded->plan.targets) {
        enum backend_id backend = target_backend(*target);
        if (!((*target)->is_selected &= backends[backend]->compiles_offline))
            continue;
        if (!backends[backend]->driver) {
            error_set(error, "--compile: this ksweep was built without the CUDA Toolkit");
            return EXIT_NOTHING_MEASURED;
        }
        if (!load_stand_in(loaded, backend, architecture, error))
            return EXIT_BAD_INPUT;
        has_kernels = true;
    }
    if (has_kernels)
        return EXIT_OK;
    error_set(error, "--compile is for CUDA kernels, and %s has none", loaded->experiment.path);
    return EXIT_BAD_INPUT;
}

/* As in a run, a case that is invalid or skipped is no failure, unless all cases are. */
static enum exit_status count_outcomes(const size_t *counts, size_t total, const char *architecture,
                                       bool is_sample, FILE *stream) {
    fflush(stdout);
    fprintf(stream, "%zu of %zu case%s%s can run on %s", counts[STATUS_OK], total,
            total == 1 ? "" : "s", is_sample ? " of a sample of the search" : "", architecture);
    bool has_failure = false;
    for (enum status status = STATUS_OK + 1; status < STATUS_COUNT; status++) {
        if (counts[status])
            fprintf(stream, "; %zu %s", counts[status], status_names[status]);
        has_failure |= counts[status] && status != STATUS_INVALID && status != STATUS_SKIPPED;
    }
    fputs(".\n", stream);
    return has_failure || !counts[STATUS_OK] ? EXIT_CASE_FAILED : EXIT_OK;
}

static int compile_for(struct loaded_experiment *loaded, const char *architecture, bool is_csv,
                       struct error *error) {
    struct plan *plan = &loaded->plan;
    enum exit_status status = select_offline(loaded, architecture, error);
    if (status != EXIT_OK)
        return (int)status;
    struct search *search = loaded_search(loaded);
    if (!load_cases(loaded, error) || (search && !search_list(search, true, error)))
        return EXIT_BAD_INPUT;
    const char *scratch = scratch_create(&plan->arena, NULL, error);
    if (!scratch)
        return EXIT_NOTHING_MEASURED;
    struct preview preview = {
        .supervisor = {plan, &loaded->discovery, .scratch = scratch, .jobs = host_core_count()}};
    signals_catch();
    bool ok = preview_compile(&preview.supervisor, error) &&
              (!signal_caught() || error_set(error, "interrupted")) &&
              list_cases(plan, &preview, is_csv, error);
    supervisor_release(&preview.supervisor);
    folder_remove(scratch);
    return ok ? (int)count_outcomes(preview.counts, plan->cases.count, architecture, search,
                                    is_csv ? stderr : stdout)
              : EXIT_NOTHING_MEASURED;
}

static int plan_file(struct invocation *invocation, const char *path,
                     const struct run_options *options, struct error *error) {
    const char *architecture = invocation_flag(invocation, "--compile");
    bool is_csv = invocation_flag(invocation, "--csv"),
         counts = invocation_flag(invocation, "--count");
    struct loaded_experiment loaded = {0};
    int status = EXIT_BAD_INPUT;
    bool ok = load_experiment(&loaded, path, options, error) &&
              load_devices(&loaded, architecture ? DEVICES_TO_COMPILE : DEVICES_TO_LIST, error);
    if (ok && architecture)
        status = compile_for(&loaded, architecture, is_csv, error);
    else if (ok &&
             (loaded_search(&loaded) ? show_search : show_sweep)(&loaded, counts, is_csv, error))
        status = EXIT_OK;
    loaded_release(&loaded);
    return status;
}

static bool check_flags(const struct invocation *invocation, string_list paths,
                        struct error *error) {
    bool is_csv = invocation_flag(invocation, "--csv");
    if (invocation_flag(invocation, "--count") &&
        (is_csv || invocation_flag(invocation, "--compile")))
        return error_set(error,
                         "--count prints only a number, so give it without --csv and --compile");
    return !is_csv || paths.count == 1 ||
           error_set(error, "--csv is for one experiment, since each has its own columns");
}

/* With several experiments, each one's name comes before its cases or their number. */
static int run(struct invocation *invocation, struct error *error) {
    struct run_options options;
    string_list paths;
    if (!run_options_read(invocation, &options, error) ||
        !operands_find_experiments(&invocation->arena, invocation->operands, &paths, error) ||
        !check_flags(invocation, paths, error))
        return EXIT_BAD_INPUT;
    if (paths.count == 1)
        return plan_file(invocation, paths.items[0], &options, error);
    struct suite suite = {.is_quiet = true};
    bool counts = invocation_flag(invocation, "--count");
    for (size_t i = 0; i < paths.count && !signal_caught(); i++) {
        struct error own = {0};
        printf(counts ? "%s%s: " : "%s%s\n", i && !counts ? "\n" : "", paths.items[i]);
        suite_begin(&suite, paths.items[i]);
        enum exit_status status =
            (enum exit_status)plan_file(invocation, paths.items[i], &options, &own);
        fputs(counts && status ? "\n" : "", stdout);
        suite_end(&suite, status, &own);
    }
    return (int)suite_finish(&suite, NULL, error);
}

static const struct flag flags[] = {
    {"--csv", NULL, "list the cases as CSV", false},
    {"--count", NULL, "print only their number", false},
    {"--compile", "ARCH", "preview the CUDA cases on ARCH, such as sm_90; needs no GPU", false},
    SELECTION_FLAGS,
    {0},
};

const struct cli_command plan_command = {
    "plan",
    "FILE|DIR...",
    1,
    SIZE_MAX,
    "Check experiments and list their cases, without running their code",
    flags,
    run,
};
