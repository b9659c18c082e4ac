#include "analysis/compare/gate.h"
#include "base/file.h"
#include "cli/flags.h"
#include "report/compare.h"

static int present(const struct comparison *comparison, struct invocation *invocation,
                   struct error *error) {
    struct arena *arena = comparison->arena;
    const char *out = invocation_flag(invocation, "--out");
    bool as_csv = invocation_flag(invocation, "--csv");
    string_list notes = {0};
    struct error cause;
    if (out && !comparison_write(comparison, out, &notes, error))
        return EXIT_NOTHING_MEASURED;
    /* NEW may be read-only, so a failure to write the default folder is only a note. */
    if (!out && !as_csv &&
        !comparison_write(comparison, path_join(arena, comparison->new->path, "compare"), &notes,
                          &cause))
        strings_format(arena, &notes, "%s; name another folder with --out", cause.message);
    if (as_csv)
        comparison_print_csv(comparison, stdout);
    else
        comparison_print(comparison, notes, stdout);
    return EXIT_OK;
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
    if (ok && status == EXIT_OK && gate) {
        status = (int)gate_judge(&comparison, allowed, error);
    } else if (ok && status == EXIT_OK && !comparison_has_times(&comparison)) {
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
    {"--fail-slower", "N%",
     "fail if a case is more than N% slower or broke, or evidence is lacking", false},
    {"--out", "DIR", "where the figure and the report go (default: NEW/compare)", false},
    {0},
};

const struct cli_command compare_command = {
    "compare", "OLD NEW", 2, 2, "Compare two results folders, case by case", flags, run,
};
