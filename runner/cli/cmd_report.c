#include "base/file.h"
#include "cli/flags.h"
#include "report/report.h"
#include "results/journal.h"

static int run(struct invocation *invocation, struct error *error) {
    const char *folder = invocation->operands.items[0],
               *path = path_join(&invocation->arena, folder, JOURNAL_NAME);
    struct journal journal = {0};
    if (file_exists(path) && !journal_lock(&journal, path, error) && journal.is_taken)
        return EXIT_BAD_INPUT;
    enum exit_status status;
    report_write(folder, invocation_flag(invocation, "--templates"), &status, error);
    journal_release(&journal);
    return (int)status;
}

static const struct flag flags[] = {
    {"--templates", NULL, "run the experiment's own gnuplot scripts, which can run any command",
     false},
    {0},
};

const struct cli_command report_command = {
    "report", "DIR", 1, 1, "Rebuild the tables, figures and verdicts of a results folder",
    flags,    run,
};
