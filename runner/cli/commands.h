/* Every command; each has a file of its own. */
#pragma once

#include "cli/flags.h"

extern const struct cli_command init_command;
extern const struct cli_command run_command;
extern const struct cli_command plan_command;
extern const struct cli_command devices_command;
extern const struct cli_command report_command;
extern const struct cli_command compare_command;
extern const struct cli_command replay_command;
extern const struct cli_command resume_command;
extern const struct cli_command submit_command;
extern const struct cli_command merge_command;
extern const struct cli_command schema_command;
extern const struct cli_command manual_command;
extern const struct cli_command completion_command;

extern const struct cli_command *const commands[]; /* in the order of --help, and then NULL */
