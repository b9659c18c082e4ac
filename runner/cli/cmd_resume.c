#include "cli/cmd_run.h"
#include "supervisor/signals.h"

static int run(struct invocation *invocation, struct error *error) {
    struct run_request request = {.folder = invocation->operands.items[0]};
    if (!run_limits_read(invocation, &request.limits, error))
        return EXIT_BAD_INPUT;
    signals_catch();
    struct suite suite = {.junit_path = invocation_flag(invocation, "--junit")};
    run_and_report(invocation, &request, &suite);
    return exit_status_after_signal(suite_finish(&suite, NULL, error));
}

static const struct flag flags[] = {LIMIT_FLAGS, GATE_FLAGS, {0}};

const struct cli_command resume_command = {
    "resume", "DIR", 1, 1, "Finish an interrupted run, measuring only what is missing", flags, run,
};
