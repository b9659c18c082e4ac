/* An experiment file, read and checked as far as can be done without expanding it. */
#pragma once

#include "experiment/options.h"

enum { EXPERIMENT_FORMAT_VERSION = 1 };

/* The name of the variant that `baseline: reference` adds. Further ones have a suffix. */
#define REFERENCE_VARIANT "reference"

struct variant {
    const char *name;           /* NULL in an experiment without variants */
    const struct node *own;     /* as written; NULL likewise */
    const struct node *section; /* merged into the top level's keys */
    const char *source_stem;    /* of the top level's first source, or else its own; may be NULL */
    bool is_reference; /* made by ksweep to time the reference of the variant that has this `own` */
};

typedef LIST(struct variant) variant_list;

struct experiment {
    struct arena arena;
    const char *path;   /* as given */
    const char *folder; /* absolute; the file's paths are relative to it */
    const char *name;   /* the file's stem */
    const char *text;   /* the file's bytes, in its own encoding */
    size_t text_size;
    string_list included; /* the paths of the files that it includes, from its folder */
    const struct node *root;
    struct measure_options measuring;
    variant_list variants; /* at least one */
};

/* `settings` are NAME=V1,V2 as given to --set. Release the experiment even if this fails. If it
 * fails but sets `root`, the caller can go on to look for further errors. */
bool experiment_init(struct experiment *experiment, const char *path, string_list settings,
                     struct error *error);
/* False for a file that only says how to report, as one for --spec does. */
bool experiment_has_code(const struct experiment *experiment);
void experiment_release(struct experiment *experiment);
