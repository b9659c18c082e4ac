/* Loads an experiment in three steps: its file, its devices and its cases. */
#pragma once

#include "plan/plan.h"
#include "results/run_json.h"
#include "search/search.h"
#include "supervisor/devices.h"

/* A zeroed one can be released. It must not move. */
struct loaded_experiment {
    struct arena arena;
    struct experiment experiment;
    struct plan plan;
    struct search search;
    struct discovery discovery;
    struct run_options options;
    string_list other_files; /* that no case reads, such as templates and published tables */
    /* After load_cases: the absolute path of every file that the experiment reads. */
    string_list files;
};

/* A folder in --set search.from starts from the working folder, and one in a file from the file's.
 * Gives the settings as the experiment at `path` would hold them. */
string_list settings_anchor(struct arena *arena, const char *path, string_list settings);
/* Reads and checks the file. Release `loaded` even if this fails. */
bool load_experiment(struct loaded_experiment *loaded, const char *path,
                     const struct run_options *options, struct error *error);

enum device_need {
    DEVICES_TO_RUN,
    DEVICES_TO_LIST,    /* probes only the backends whose limits the plan reads */
    DEVICES_TO_COMPILE, /* prints no message for a missing device */
};

/* Probes the backends that the plan uses, and chooses their devices. */
bool load_devices(struct loaded_experiment *loaded, enum device_need need, struct error *error);
/* Plans for a device that is not here, with the limits that CUDA GPUs share. */
bool load_stand_in(struct loaded_experiment *loaded, enum backend_id backend,
                   const char *architecture, struct error *error);
struct search *loaded_search(struct loaded_experiment *loaded); /* NULL for a sweep */
/* Fails for a search, which cannot be split into shards. */
bool loaded_refuse_search(const struct loaded_experiment *loaded, struct error *error);
/* Lists a sweep's cases. A search gets only its spaces. */
bool load_cases(struct loaded_experiment *loaded, struct error *error);
/* Like load_cases, but with stand-in devices. It checks the file and finds the files it reads. */
bool load_cases_for_any_device(struct loaded_experiment *loaded, struct error *error);
void loaded_describe_devices(const struct loaded_experiment *loaded, struct run_json *run_json);
void loaded_release(struct loaded_experiment *loaded);
