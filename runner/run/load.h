/* From a file and the flags that `run` and `plan` share, to a plan. */
#pragma once

#include "cli/flags.h"
#include "plan/plan.h"
#include "results/run_json.h"
#include "search/search.h"
#include "supervisor/devices.h"

#define SELECTION_FLAGS                                                                            \
    {"--set", "NAME=V1,V2", "change a parameter, define, axis or measuring key; may be repeated",  \
     true},                                                                                        \
        {"--only", "EXPR", "keep the cases where this holds, as in --only 'block <= 256'", false}, \
        {"--backend", "B", "cuda, opencl or cpu; several with commas between", true}, {            \
        "--device", "D", "an index, a UUID, part of a name, gpu, cpu or all", false                \
    }

#define MEASURE_FLAGS                                                                              \
    {"--repetitions", "N", "timed samples of each case in each restart", false}, {                 \
        "--restarts", "N", "fresh processes that each case is measured in", false                  \
    }

bool run_options_read(struct invocation *invocation, struct run_options *options,
                      struct error *error);

/* A zeroed one can be released. It must not move. */
struct loaded_experiment {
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

bool load_experiment(struct loaded_experiment *loaded, const char *path,
                     const struct run_options *options, struct error *error);
enum device_need {
    DEVICES_TO_RUN,
    DEVICES_TO_LIST,    /* only those whose limits the plan reads */
    DEVICES_TO_COMPILE, /* where one that is missing is no news */
};

/* Probes the backends that the plan uses, and chooses. */
bool load_devices(struct loaded_experiment *loaded, enum device_need need, struct error *error);
/* Plans for a device that is not here, with the limits that CUDA GPUs share. */
void load_stand_in(struct loaded_experiment *loaded, enum backend_id backend,
                   const char *architecture);
/* NULL for a sweep. */
struct search *loaded_search(struct loaded_experiment *loaded);
/* For what splits a run's cases before any is measured. */
bool loaded_refuse_search(const struct loaded_experiment *loaded, struct error *error);
/* Lists a sweep's cases. A search gets only its spaces. */
bool load_cases(struct loaded_experiment *loaded, struct error *error);
/* The same without the devices that will run it, to check the file and find what it reads. */
bool load_cases_for_any_device(struct loaded_experiment *loaded, struct error *error);
void loaded_describe_devices(const struct loaded_experiment *loaded, struct run_json *run_json);
void loaded_release(struct loaded_experiment *loaded);
