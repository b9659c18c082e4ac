/* Every command; each has a file of its own. */
#pragma once

#include "cli/flags.h"

extern const struct command init_command;
extern const struct command run_command;
extern const struct command plan_command;
extern const struct command devices_command;
extern const struct command report_command;
extern const struct command compare_command;
extern const struct command replay_command;
extern const struct command resume_command;
extern const struct command submit_command;
extern const struct command merge_command;
extern const struct command schema_command;
extern const struct command manual_command;
extern const struct command completion_command;

extern const struct command *const commands[]; /* in the order of --help, and then NULL */
