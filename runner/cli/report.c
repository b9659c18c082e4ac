#include "cli/commands.h"

#include "report/report.h"

static int run(struct invocation *invocation, struct error *error) {
    enum exit_status status;
    return report_write(invocation->operands.items[0], &status, error) ? (int)status
                                                                       : EXIT_BAD_INPUT;
}

static const struct flag flags[] = {{0}};

const struct command report_command = {
    "report", "DIR", 1, 1, "Rebuild the tables and figures of a results folder", flags, run,
};
