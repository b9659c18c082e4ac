/* What `run` shares with other commands. */
#pragma once

#include "cli/flags.h"
#include "report/suite.h"
#include "run/run.h"

// clang-format off
#define SELECTION_FLAGS \
    {"--set", "NAME=V1,V2", "change a parameter, define, axis or measuring key; may be repeated", true}, \
    {"--only", "EXPR", "keep the cases where this holds, as in --only 'block <= 256'", false}, \
    {"--backend", "B", "cuda, opencl, vulkan or cpu; several with commas between", true}, \
    {"--device", "D", "an index, a UUID, part of a name, gpu, cpu or all; or a list for 'devices'", false}

#define MEASURE_FLAGS \
    {"--repetitions", "N", "timed samples of each case in each restart", false}, \
    {"--restarts", "N", "fresh processes that each case is measured in", false}

#define LIMIT_FLAGS \
    {"--jobs", "N", "the most compilers at once; by default one for each allowed core", false}, \
    {"--wait-idle", "TIME", "wait for a busy device before each restart, up to TIME in all", false}

#define GATE_FLAGS \
    {"--strict", NULL, "also fail for what is skipped, inconclusive or without a partner", false}, \
    {"--junit", "FILE", "write the cases and verdicts as JUnit XML", false}
// clang-format on

bool run_options_read(struct invocation *invocation, struct run_options *options,
                      struct error *error);
bool run_limits_read(struct invocation *invocation, struct run_limits *limits, struct error *error);

/* Runs the experiment, writes its report, and prints its summary, as a member of the suite. */
void run_and_report(const struct invocation *invocation, const struct run_request *request,
                    struct suite *suite);
/* If a signal has arrived, says so and returns the signal's exit status in place of `status`. */
int exit_status_after_signal(enum exit_status status);
