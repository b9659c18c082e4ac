#include "cli/commands.h"

const struct cli_command *const commands[] = {
    &init_command,       &run_command,
    &plan_command,       &resume_command,
    &report_command,     &compare_command,
    &replay_command,     &submit_command,
    &merge_command,      &devices_command,
    &schema_command,     &manual_command,
    &completion_command, NULL,
};
