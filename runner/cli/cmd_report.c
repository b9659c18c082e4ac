#include "base/file.h"
#include "cli/cmd_run.h"
#include "cli/operands.h"
#include "report/report.h"
#include "results/folder.h"

/* A folder that is being written gets no report in it, but may get one elsewhere. */
static void report_one(struct arena *arena, const char *folder, struct report_options options,
                       struct suite *suite) {
    const char *path = path_join(arena, folder, JOURNAL_NAME);
    struct journal journal = {0};
    struct error error = {0}, unlocked = {0};
    suite_begin(suite, folder);
    if (!options.out && file_exists(path) && !journal_lock(&journal, path, &unlocked) &&
        journal.is_taken)
        suite_end(suite, EXIT_BAD_INPUT, &unlocked);
    else
        suite_end(suite, report_write(folder, options, suite, &error), &error);
    journal_release(&journal);
}

/* A run that is named twice, as through `latest`, counts once. */
static string_list find_runs(struct invocation *invocation) {
    struct arena *arena = &invocation->arena;
    string_list runs = {0}, resolved = {0};
    EACH(operand, invocation->operands) {
        string_list found = operands_find_runs(arena, *operand);
        EACH(folder, found) {
            const char *path = path_resolve(arena, *folder);
            strings_add_once(arena, &resolved, path ? path : *folder);
            if (resolved.count > runs.count)
                LIST_ADD(arena, runs, *folder);
        }
    }
    return runs;
}

static void add_missing(struct invocation *invocation, struct suite *suite) {
    EACH(operand, invocation->operands) {
        string_list missing = operands_find_missing(&invocation->arena, *operand);
        EACH(path, missing) {
            struct error error = {0};
            suite_begin(suite, *path);
            error_set(&error, "%s belongs to this suite, but was refused or never started", *path);
            suite_end(suite, EXIT_NOTHING_MEASURED, &error);
        }
    }
}

static bool check_options(struct report_options options, struct error *error) {
    if (options.spec && !options.out)
        return error_set(error, "--spec needs --out, so that no run's own report is replaced");
    if (!options.out || !results_folder_has_begun(options.out))
        return true;
    error_set(error, "%s is a results folder, whose own report would be replaced", options.out);
    return error_hint(error, "give --out another folder");
}

static int run(struct invocation *invocation, struct error *error) {
    struct report_options options = {
        invocation_flag(invocation, "--out"), invocation_flag(invocation, "--spec"),
        invocation_flag(invocation, "--templates"), invocation_flag(invocation, "--strict")};
    if (!check_options(options, error))
        return EXIT_BAD_INPUT;
    const char *first = invocation->operands.items[0];
    string_list runs = find_runs(invocation);
    bool is_one_run = invocation->operands.count == 1 && runs.count == 1 &&
                      (results_folder_has_begun(first) || runs.items[0] == first);
    struct suite suite = {.junit_path = invocation_flag(invocation, "--junit")};
    add_missing(invocation, &suite);
    if (options.out && (options.spec || !is_one_run)) {
        struct error own = {0};
        suite.is_quiet = true;
        suite_end(&suite, report_write_many(runs, options, &suite, &own), &own);
        return (int)suite_finish(&suite, options.out, error);
    }
    EACH(folder, runs) {
        fputs(folder > runs.items ? "\n" : "", stdout);
        report_one(&invocation->arena, *folder, options, &suite);
    }
    return (int)suite_finish(&suite, !is_one_run && invocation->operands.count == 1 ? first : NULL,
                             error);
}

static const struct flag flags[] = {
    {"--out", "DIR", "write to this folder; several runs then get one report", false},
    {"--spec", "FILE", "the baseline, plots and tables of that one report", false},
    {"--templates", NULL, "run the experiment's own gnuplot scripts, which can run any command",
     false},
    GATE_FLAGS,
    {0},
};

const struct cli_command report_command = {
    "report",
    "DIR...",
    1,
    SIZE_MAX,
    "Rebuild the tables, figures and verdicts of results, or join many runs",
    flags,
    run,
};
