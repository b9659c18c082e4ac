/* Every command; each has a file of its own. */
#pragma once

#include "cli/command.h"

extern const struct command run_command;
extern const struct command plan_command;
extern const struct command devices_command;
extern const struct command report_command;
extern const struct command compare_command;
