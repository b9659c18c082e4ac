/* From a file and the flags that `run` and `plan` share, to a plan. */
#pragma once

#include "cli/flags.h"
#include "plan/plan.h"
#include "results/run_json.h"
#include "search/search.h"
#include "supervisor/devices.h"

#define PLANNING_FLAGS                                                                             \
    {"--set", "NAME=V1,V2", "change a parameter, define, axis or measuring key; may be repeated",  \
     true},                                                                                        \
        {"--only", "EXPR", "keep the cases where this holds, as in --only 'block <= 256'", false}, \
        {"--backend", "B", "cuda, opencl or cpu; several with commas between", true}, {            \
        "--device", "D", "an index, a UUID, part of a name, gpu, cpu or all", false                \
    }

#define PROTOCOL_FLAGS                                                                             \
    {"--repetitions", "N", "timed samples of each case in each restart", false}, {                 \
        "--restarts", "N", "fresh processes that each case is measured in", false                  \
    }

bool run_options_read(struct invocation *invocation, struct run_options *options,
                      struct error *error);

/* A zeroed one can be released. It must not move. */
struct planning {
    struct arena arena;
    struct experiment experiment;
    struct plan plan;
    struct search search;
    struct discovery discovery;
    struct run_options options;
    string_list report_files; /* as written in the file */
    /* Once it is expanded: every file that it reads but the experiment's own, by absolute path. */
    string_list files;
};

bool planning_init(struct planning *planning, const char *path, const struct run_options *options,
                   struct error *error);
enum device_need {
    DEVICES_TO_RUN,
    DEVICES_TO_LIST,    /* only those whose limits the plan reads */
    DEVICES_TO_COMPILE, /* where one that is missing is no news */
};

/* Probes the backends that the plan uses, and chooses. */
bool planning_find_devices(struct planning *planning, enum device_need need, struct error *error);
/* Plans for a device that is not here, with the limits that CUDA GPUs share. */
void planning_stand_in(struct planning *planning, enum backend_id backend,
                       const char *architecture);
/* NULL for a sweep. */
struct search *planning_search(struct planning *planning);
/* For what splits a run's cases before any is measured. */
bool planning_refuse_search(const struct planning *planning, struct error *error);
/* Lists a sweep's cases. A search gets only its spaces. */
bool planning_expand(struct planning *planning, struct error *error);
/* The same without the devices that will run it, to check the file and find what it reads. */
bool planning_expand_for_any_device(struct planning *planning, struct error *error);
void planning_describe_devices(const struct planning *planning, struct provenance *provenance);
void planning_release(struct planning *planning);
