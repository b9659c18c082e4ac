#include "cli/commands.h"

#include <math.h>

#include "base/file.h"
#include "report/compare/comparison.h"
#include "report/describe.h"

/* A gate must not pass for want of evidence: a broken case fails it, as does having no interval. */
static int apply_gate(const struct comparison *comparison, double allowed, struct error *error) {
    struct arena *arena = comparison->arena;
    size_t slower = 0, tested = 0, broken = comparison->counts[OUTCOME_BROKEN];
    EACH(twin, comparison->twins) {
        slower += twin->ratio.low > 1 + allowed;
        tested += twin->ratio.low >= 0;
    }
    if (slower || broken) {
        error_set(error, "%s slower by more than %g%%, and %zu broken",
                  describe_count(arena, slower, "case"), 100 * allowed, broken);
        return EXIT_CASE_FAILED;
    }
    if (tested)
        return EXIT_ALL_WELL;
    error_set(error, "--fail-slower needs intervals, and no case has one in both runs");
    error_hint(error, "run the same cases on both sides, with two restarts or more");
    return EXIT_NOTHING_MEASURED;
}

/* The default folder is a convenience, and NEW may well be read-only. */
static bool write_files(const struct comparison *comparison, const char *out, string_list *notes,
                        struct error *error) {
    struct arena *arena = comparison->arena;
    struct error excuse;
    if (out)
        return comparison_write(comparison, out, notes, error);
    if (!comparison_write(comparison, path_join(arena, comparison->new->path, "compare"), notes,
                          &excuse))
        LIST_ADD(arena, *notes,
                 arena_format(arena, "%s; name another folder with --out", excuse.message));
    return true;
}

static int present(const struct comparison *comparison, struct invocation *invocation,
                   struct error *error) {
    const char *out = invocation_flag(invocation, "--out");
    bool as_csv = invocation_flag(invocation, "--csv");
    string_list notes = {0};
    if ((out || !as_csv) && !write_files(comparison, out, &notes, error))
        return EXIT_NOTHING_MEASURED;
    if (as_csv)
        comparison_print_csv(comparison, stdout);
    else
        comparison_print(comparison, notes, stdout);
    return EXIT_ALL_WELL;
}

static int run(struct invocation *invocation, struct error *error) {
    const struct node *gate = invocation_node(invocation, "--fail-slower");
    struct results_folder old = {0}, new = {0};
    struct comparison comparison;
    double allowed = 0;
    bool ok = (!gate || node_fraction(gate, &allowed, error)) &&
              results_folder_init(&old, invocation->operands.items[0], error) &&
              results_folder_init(&new, invocation->operands.items[1], error) &&
              comparison_init(&comparison, &old, &new, error);
    int status = ok ? present(&comparison, invocation, error) : EXIT_BAD_INPUT;
    if (ok && status == EXIT_ALL_WELL && gate) {
        status = apply_gate(&comparison, allowed, error);
    } else if (ok && status == EXIT_ALL_WELL && !comparison_timed(&comparison)) {
        error_set(error, "no case has times in both runs");
        error_hint(error, "cases pair up by variant, backend, constants and axis values");
        status = EXIT_NOTHING_MEASURED;
    }
    results_folder_release(&old);
    results_folder_release(&new);
    return status;
}

static const struct flag flags[] = {
    {"--csv", NULL, "print every case as CSV", false},
    {"--fail-slower", "N%", "exit with 1 if a case is shown to be more than N% slower, or broke",
     false},
    {"--out", "DIR", "where the figure and the report go (default: NEW/compare)", false},
    {0},
};

const struct command compare_command = {
    "compare", "OLD NEW", 2, 2, "Compare two results folders, case by case", flags, run,
};
