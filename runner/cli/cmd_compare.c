#include "base/file.h"
#include "cli/cmd_run.h"
#include "cli/operands.h"
#include "report/compare.h"
#include "report/tests.h"
#include "run/rerun.h"
#include "supervisor/signals.h"

struct comparer {
    struct invocation *invocation;
    struct rerun_request request; /* has the gate, with or without --rerun */
    struct suite suite;
};

/* The default folder is in NEW, which may be read-only. Failing to write it is only a note. */
static bool present(struct comparer *comparer, const struct comparison *comparison, const char *out,
                    struct error *error) {
    bool is_asked_for = invocation_flag(comparer->invocation, "--out");
    bool as_csv = invocation_flag(comparer->invocation, "--csv");
    string_list notes = {0};
    struct error cause;
    if ((is_asked_for || !as_csv) && !comparison_write(comparison, out, &notes, &comparer->suite,
                                                       is_asked_for ? error : &cause)) {
        if (is_asked_for)
            return false;
        strings_format(comparison->arena, &notes, "%s; name another folder with --out",
                       cause.message);
    }
    if (as_csv)
        comparison_print_csv(comparison, stdout);
    else
        comparison_print(comparison, notes, stdout);
    return true;
}

/* A rerun never writes over an earlier one. */
static const char *new_rerun_folder(struct arena *arena, const char *out) {
    for (unsigned number = 1;; number++) {
        const char *folder = arena_format(arena, "%s/rerun-%u", out, number);
        if (!folder_exists(folder))
            return folder;
    }
}

/* `out` is NULL for NEW/compare. */
static void compare_runs(struct comparer *comparer, const char *old_path, const char *new_path,
                         const char *out) {
    struct arena *arena = &comparer->invocation->arena;
    const struct gate *gate = &comparer->request.gate;
    struct results_folder old = {0}, new = {0};
    struct comparison comparison;
    struct error error = {0};
    bool ok =
        results_folder_init(&old, old_path, &error) && results_folder_init(&new, new_path, &error);
    suite_begin(&comparer->suite, ok ? new.run.name : new_path);
    out = out || !ok ? out : path_join(arena, new.path, "compare");
    if (ok && invocation_flag(comparer->invocation, "--rerun")) {
        comparer->request.folder = new_rerun_folder(arena, out);
        ok = rerun_compare(&old, &new, &comparer->request, &comparison, &error);
    } else {
        ok = ok && comparison_init(&comparison, &old, &new, &error);
    }
    enum exit_status status = EXIT_BAD_INPUT;
    if (ok) {
        tests_add_comparison(&comparison, gate, &comparer->suite);
        status = present(comparer, &comparison, out, &error) ? gate_judge(&comparison, gate, &error)
                                                             : EXIT_NOTHING_MEASURED;
    }
    suite_end(&comparer->suite, status, &error);
    results_folder_release(&old);
    results_folder_release(&new);
}

/* A suite may gain an experiment. One that it has lost may have been refused, which no gate may
 * pass. */
static void note_unmatched(struct comparer *comparer, const char *name, bool is_new) {
    const struct gate *gate = &comparer->request.gate;
    struct error error = {0};
    suite_begin(&comparer->suite, name);
    error_set(&error, "only the %s suite has results of %s", is_new ? "new" : "old", name);
    suite_end(&comparer->suite,
              gate->is_strict              ? EXIT_CASE_FAILED
              : gate->has_limit && !is_new ? EXIT_NOTHING_MEASURED
                                           : EXIT_OK,
              &error);
    comparer->suite.members.items[comparer->suite.members.count - 1].ending =
        is_new ? "only in the new suite" : "only in the old suite";
}

static void compare_suites(struct comparer *comparer, string_list olds, string_list news,
                           const char *out) {
    struct arena *arena = &comparer->invocation->arena;
    const char **folders = comparer->invocation->operands.items;
    EACH(name, news) {
        if (signal_caught()) {
            suite_skip(&comparer->suite, *name);
        } else if (strings_find(olds, *name) < 0) {
            note_unmatched(comparer, *name, true);
        } else {
            fputs(name > news.items ? "\n" : "", stdout);
            compare_runs(comparer, operands_member_path(arena, folders[0], *name),
                         operands_member_path(arena, folders[1], *name),
                         out ? path_join(arena, out, *name) : NULL);
        }
    }
    EACH(name, olds)
        if (strings_find(news, *name) < 0)
            note_unmatched(comparer, *name, false);
}

static bool check_flags(struct invocation *invocation, string_list olds, string_list news,
                        struct error *error) {
    if (!invocation_flag(invocation, "--rerun") &&
        (invocation_flag(invocation, "--jobs") || invocation_flag(invocation, "--wait-idle")))
        return error_set(error,
                         "--jobs and --wait-idle need --rerun, since nothing else is measured");
    if (!olds.count || !news.count)
        return true;
    if (invocation_flag(invocation, "--csv"))
        return error_set(error,
                         "--csv is for two runs; each experiment of a suite gets a compare.csv");
    return LIST_ANY(name, news, strings_find(olds, *name) >= 0) ||
           error_set(error, "the two suites have no experiment in common");
}

static int run(struct invocation *invocation, struct error *error) {
    struct arena *arena = &invocation->arena;
    const struct node *limit = invocation_node(invocation, "--fail-slower");
    const char **folders = invocation->operands.items, *out = invocation_flag(invocation, "--out");
    string_list olds = operands_find_members(arena, folders[0]),
                news = operands_find_members(arena, folders[1]);
    struct comparer comparer = {
        invocation,
        {.gate = {limit, .is_strict = invocation_flag(invocation, "--strict")},
         .command = invocation->words},
        {.junit_path = invocation_flag(invocation, "--junit")}};
    if ((limit && !node_fraction(limit, &comparer.request.gate.allowed, error)) ||
        !run_limits_read(invocation, &comparer.request.limits, error) ||
        !check_flags(invocation, olds, news, error))
        return EXIT_BAD_INPUT;
    if (invocation_flag(invocation, "--rerun"))
        signals_catch();
    const char *index_folder = NULL;
    if (olds.count && news.count) {
        compare_suites(&comparer, olds, news, out);
        index_folder = out ? out : path_join(arena, folders[1], "compare");
    } else {
        compare_runs(&comparer, folders[0], folders[1], out);
    }
    return exit_status_after_signal(suite_finish(&comparer.suite, index_folder, error));
}

static const struct flag flags[] = {
    {"--csv", NULL, "print every case as CSV", false},
    {"--fail-slower", "N%",
     "fail if a case is more than N% slower or broke, or evidence is lacking", false},
    {"--rerun", NULL, "run both folders' inputs again, in turns, and judge on those times", false},
    {"--out", "DIR", "where the figure and the report go (default: NEW/compare)", false},
    GATE_FLAGS,
    LIMIT_FLAGS,
    {0},
};

const struct cli_command compare_command = {
    "compare", "OLD NEW", 2, 2, "Compare two runs or two suites, case by case", flags, run,
};
