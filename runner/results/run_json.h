/* run.json and inputs/: what was run, where and with what, enough to run it again. */
#pragma once

#include "experiment/experiment.h"
#include "job/device_info.h"
#include "results/json.h"
#include "results/options.h"

struct provenance {
    json_t *root;
};

/* `command` is the whole command line. */
void provenance_init(struct provenance *provenance, const struct experiment *experiment,
                     string_list command, const struct run_options *options);
void provenance_release(struct provenance *provenance);

void provenance_add_device(struct provenance *provenance, const char *backend,
                           const struct device_info *device);
void provenance_add_compiler(struct provenance *provenance, const char *backend,
                             const char *compiler, string_list flags);
/* Fails if the run has used another tool of this name. */
bool provenance_add_tool(struct provenance *provenance, const char *name, const char *identity,
                         struct error *error);
/* Grows with each tool and dependency, so that a caller can tell when to write run.json. */
size_t provenance_build_size(const struct provenance *provenance);
void provenance_add_resumption(struct provenance *provenance);

/* Copies the experiment and `files`, which are absolute, into the folder's inputs/, where their
 * relative paths still hold. Large ones are linked instead. */
bool provenance_keep_inputs(struct provenance *provenance, const struct experiment *experiment,
                            string_list files, const char *folder, struct error *error);
/* Later on: copies those of `files` that inputs/ lacks, and then writes run.json. Fails if one that
 * it has is no longer the same. */
bool provenance_add_inputs(struct provenance *provenance, const struct experiment *experiment,
                           string_list files, const char *folder, struct error *error);
/* Notes a file that a compiler read, by a path from the experiment's folder, and copies it if
 * inputs/ needs it. Fails if the run has used other contents under that path. */
bool provenance_add_dependency(struct provenance *provenance, const struct experiment *experiment,
                               const char *folder, const char *path, uint64_t hash,
                               struct error *error);
bool provenance_write(const struct provenance *provenance, const char *folder, struct error *error);

/* Release the provenance even if this fails. */
bool provenance_read(struct provenance *provenance, const char *folder, struct error *error);
/* These borrow their strings. The experiment's path starts from the folder. */
enum sanitizing provenance_sanitizing(const struct provenance *provenance);
unsigned provenance_restarts(const struct provenance *provenance);
const char *provenance_experiment(const struct provenance *provenance);
struct run_options provenance_options(const struct provenance *provenance, struct arena *arena);
/* The first difference in device model or driver, in words, or NULL. */
const char *provenance_device_change(const struct provenance *old, const struct provenance *new,
                                     struct arena *arena);

/* That inputs/ is as the run left it; that each of `files`, wherever it is, is one that it used. */
bool provenance_check_inputs(const struct provenance *provenance, const char *folder,
                             struct error *error);
bool provenance_check_files(const struct provenance *provenance, string_list files,
                            struct error *error);
/* That the experiment at `original`, and the files around it, are still those in inputs/. `copy` is
 * the experiment in there, and `files` are those of its plan. */
bool provenance_check_originals(const struct provenance *provenance, const struct experiment *copy,
                                string_list files, const char *original, struct error *error);
/* From one results folder to another. */
bool provenance_copy_inputs(const struct provenance *provenance, const char *from, const char *to,
                            struct error *error);
