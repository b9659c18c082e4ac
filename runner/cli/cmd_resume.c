#include "cli/commands.h"
#include "run/run.h"
#include "supervisor/signals.h"

static int run(struct invocation *invocation, struct error *error) {
    struct pace pace;
    if (!pace_read(invocation, &pace, error))
        return EXIT_BAD_INPUT;
    signals_catch();
    return running_exit_status(running_resume(invocation->operands.items[0], NULL, pace, error));
}

static const struct flag flags[] = {PACE_FLAGS, {0}};

const struct command resume_command = {
    "resume", "DIR", 1, 1, "Finish an interrupted run, measuring only what is missing", flags, run,
};
