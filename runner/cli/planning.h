/* From a file and the flags that `run` and `plan` share, to a plan. */
#pragma once

#include "cli/command.h"
#include "matrix/plan.h"
#include "supervisor/survey.h"

#define PLANNING_FLAGS                                                                             \
    {"--set", "NAME=V1,V2", "change a parameter, define, axis or measuring key; may be repeated",  \
     true},                                                                                        \
        {"--only", "EXPR", "keep the cases where this holds, as in --only 'block <= 256'", false}, \
        {"--backend", "B", "cuda, opencl or cpu; several with commas between", true}, {            \
        "--device", "D", "an index, a UUID, part of a name, gpu or cpu", false                     \
    }

/* A zeroed one can be released. It must not move. */
struct planning {
    struct experiment experiment;
    struct plan plan;
    struct survey survey;
    string_list settings;     /* of --set, and of flags that are short for one */
    string_list report_files; /* as written in the file */
};

bool planning_init(struct planning *planning, struct invocation *invocation, const char *path,
                   struct error *error);
/* Probes the backends that the plan uses, or only those whose limits it reads, and chooses. */
bool planning_find_devices(struct planning *planning, const struct invocation *invocation,
                           bool only_for_limits, struct error *error);
bool planning_expand(struct planning *planning, struct error *error);
void planning_release(struct planning *planning);
