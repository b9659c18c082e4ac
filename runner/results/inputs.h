/* inputs/: a results folder's copy of the files that its run reads. It mirrors the tree under the
 * deepest folder that holds them all, and run.json has each file's hash. */
#pragma once

#include "results/run_json.h"

/* Copies the experiment and `files`, which are absolute, so that their relative paths still hold.
 * Large files are linked instead. */
bool inputs_folder_create(struct run_json *run, const struct experiment *experiment,
                          string_list files, const char *folder, struct error *error);
/* During a run: copies those of `files` that are new, and writes run.json. Fails if one of the
 * others has changed. */
bool inputs_folder_add(struct run_json *run, const struct experiment *experiment, string_list files,
                       const char *folder, struct error *error);
/* Notes a file that a compiler read, and copies it if inputs/ needs it. `path` starts from the
 * experiment's folder. Fails if the run has used other contents under that path. */
bool inputs_folder_add_dependency(struct run_json *run, const struct experiment *experiment,
                                  const char *folder, const char *path, uint64_t contents_hash,
                                  struct arena *arena, struct error *error);
/* Copies inputs/ from one results folder to another. */
bool inputs_folder_copy(const struct run_json *run, const char *from, const char *to,
                        struct error *error);

/* Checks that inputs/ is as the run left it. */
bool inputs_folder_check(const struct run_json *run, const char *folder, struct error *error);
/* Checks that each of `files`, wherever it is, has contents that the run used. */
bool inputs_folder_check_files(const struct run_json *run, string_list files, struct error *error);
/* Checks that the experiment at `original`, and the files around it, still equal their copies.
 * `copy` is the experiment in inputs/, and `files` are those of its plan. */
bool inputs_folder_check_originals(const struct run_json *run, const struct experiment *copy,
                                   string_list files, const char *original, struct error *error);
/* The size of the experiment's sources and data files together. */
double inputs_folder_bytes(const struct run_json *run, const char *folder);
