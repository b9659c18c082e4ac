/* run.json: what was run, where and with what. Other folders read it through struct run_json. */
#pragma once

#include "experiment/experiment.h"
#include "job/device_info.h"

/* What the user adds to an experiment file, as typed; NULL where nothing was given. */
struct run_options {
    string_list settings; /* of --set, and of the flags that are short for one */
    const char *only, *backend, *device, *shard;
    bool is_stored; /* read from a results folder, whose inputs may be in an old form */
};

/* The flag that gives two runs different cases or measuring options, or NULL. */
const char *run_options_difference(const struct run_options *a, const struct run_options *b);

/* A string is NULL, and a limit is NaN, if it is not on record. */
struct run_device {
    const char *backend, *name, *driver, *target;
    double limits[LIMIT_COUNT];
};

/* A zeroed one can be released. Only the functions of results/ change it. */
struct run_json {
    const char *name;                    /* of the experiment */
    const char *path;                    /* of the experiment's copy, from the results folder */
    const char *started, *host, *commit; /* NULL if not on record */
    struct run_options options;
    unsigned restarts;
    enum sanitizing sanitizing;
    LIST(struct run_device) devices;
    size_t merged_shard_count; /* 0 unless `merge` wrote it */
    bool was_resumed;

    /* Private to results/. The whole document is kept, with members that a later release adds. */
    struct json_t *root;
    struct arena arena;
    bool has_changes; /* since it was last written */
};

/* For a run that starts now. `command` is the whole command line. */
struct run_json run_json_new(const struct experiment *experiment, string_list command,
                             const struct run_options *options);
/* A run.json that is never written, and only collects devices, compilers or input files. */
struct run_json run_json_empty(void);
/* Release `run` even if this fails. */
bool run_json_read(struct run_json *run, const char *folder, struct error *error);
bool run_json_write(struct run_json *run, const char *folder, struct error *error);
bool run_json_write_changes(struct run_json *run, const char *folder, struct error *error);
void run_json_release(struct run_json *run);

void run_json_add_device(struct run_json *run, const struct device_info *device,
                         device_group group);
void run_json_add_compiler(struct run_json *run, const char *backend, const char *compiler,
                           string_list flags);
/* Fails if the run has used another tool under this name. */
bool run_json_add_tool(struct run_json *run, const char *name, const char *identity,
                       struct error *error);
/* For a run of another run's inputs, which are from the commit that the other has on record. */
void run_json_copy_commit(struct run_json *run, const struct run_json *original);
void run_json_add_resumption(struct run_json *run);

/* The backend's compilers, by the names that they give themselves. */
string_list run_json_compilers(const struct run_json *run, const char *backend,
                               struct arena *arena);
/* A hash of the contents of all files in inputs/. */
uint64_t run_json_sources_hash(const struct run_json *run);
/* The first difference in device model or driver, in words, or NULL. */
const char *run_json_device_change(const struct run_json *old, const struct run_json *new,
                                   struct arena *arena);

struct provenance_line {
    const char *name, *value;
    bool is_incidental; /* it differs between any two runs */
};

typedef LIST(struct provenance_line) provenance_lines;

/* Everything in run.json, as lines for people. No two have the same name. */
provenance_lines run_json_lines(const struct run_json *run, struct arena *arena);
