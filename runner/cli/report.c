#include "cli/commands.h"

#include "report/report.h"

static int run(struct invocation *invocation, struct error *error) {
    enum exit_status status;
    report_write(invocation->operands.items[0], invocation_flag(invocation, "--templates"), &status,
                 error);
    return (int)status;
}

static const struct flag flags[] = {
    {"--templates", NULL, "run the experiment's own gnuplot scripts, which can run any command",
     false},
    {0},
};

const struct command report_command = {
    "report", "DIR", 1, 1, "Rebuild the tables, figures and verdicts of a results folder",
    flags,    run,
};
