/* run.json and inputs/: what was run, where and with what, enough to run it again. */
#pragma once

#include "experiment/experiment.h"
#include "job/device.h"
#include "results/json.h"

struct provenance {
    json_t *root;
};

/* `command` is the whole command line, and `settings` those of --set. */
void provenance_init(struct provenance *provenance, const struct experiment *experiment,
                     string_list command, string_list settings);
void provenance_release(struct provenance *provenance);

void provenance_add_device(struct provenance *provenance, const char *backend,
                           const struct device_info *device);
void provenance_add_compiler(struct provenance *provenance, const char *backend,
                             const char *compiler, string_list flags);

/* Copies the experiment and `files`, which are absolute, into the folder's inputs/, where their
 * relative paths still hold. Large ones are only hashed. */
bool provenance_keep_inputs(struct provenance *provenance, const struct experiment *experiment,
                            string_list files, const char *folder, struct error *error);
bool provenance_write(const struct provenance *provenance, const char *folder, struct error *error);
