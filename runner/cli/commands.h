/* Every command; each has a file of its own. */
#pragma once

#include "cli/command.h"

extern const struct command report_command;
extern const struct command compare_command;
