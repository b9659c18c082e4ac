/* An experiment file, read and checked as far as can be done without expanding it. */
#pragma once

#include "experiment/options.h"

enum { EXPERIMENT_FORMAT_VERSION = 1 };

struct variant {
    const char *name;           /* NULL in an experiment without variants */
    const struct node *own;     /* as written; NULL likewise */
    const struct node *section; /* merged into the top level's keys */
};

struct experiment {
    struct arena arena;
    const char *path;   /* as given */
    const char *folder; /* absolute; the file's paths are relative to it */
    const char *name;   /* the file's stem */
    const char *text;   /* the file's bytes, in its own encoding */
    size_t text_size;
    const struct node *root;
    struct measure_options measuring;
    LIST(struct variant) variants; /* at least one */
};

/* `settings` are NAME=V1,V2 as given to --set. Release the experiment even if this fails. If it
 * fails but sets `root`, the caller can go on to look for further errors. */
bool experiment_init(struct experiment *experiment, const char *path, string_list settings,
                     struct error *error);
void experiment_release(struct experiment *experiment);
