/* `compare --rerun`: measures the inputs of two stored runs again, with their restarts in turns.
 *
 * A machine's speed drifts, so times from different moments differ even for the same code. Two
 * restarts that follow each other share that drift, and their ratio is free of it. */
#pragma once

#include "analysis/compare/gate.h"
#include "run/run.h"

struct rerun_request {
    const char *folder; /* gets the results folders `old` and `new` */
    struct gate gate;
    struct run_limits limits;
    string_list command;
};

/* Replaces `old` and `new` with the fresh runs, and compares those. A case gets more restarts while
 * the gate is undecided about it. */
bool rerun_compare(struct results_folder *old, struct results_folder *new,
                   const struct rerun_request *request, struct comparison *comparison,
                   struct error *error);
