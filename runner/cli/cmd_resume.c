#include "cli/commands.h"
#include "run/run.h"
#include "supervisor/signals.h"

static int run(struct invocation *invocation, struct error *error) {
    struct run_limits limits;
    if (!run_limits_read(invocation, &limits, error))
        return EXIT_BAD_INPUT;
    signals_catch();
    return running_exit_status(run_resume(invocation->operands.items[0], NULL, limits, error));
}

static const struct flag flags[] = {LIMIT_FLAGS, {0}};

const struct cli_command resume_command = {
    "resume", "DIR", 1, 1, "Finish an interrupted run, measuring only what is missing", flags, run,
};
