/* An index of the params and defines of all variants, and of the words that each can be. */
#pragma once

#include "experiment/experiment.h"
#include "job/job.h"
#include "plan/symbols/declare.h"

/* Keys that have a name in expressions and a column, but only in an experiment that sets them. */
enum launch_option {
    OPTION_CLUSTER,
    OPTION_COOPERATIVE,
    OPTION_CARVEOUT,
    OPTION_GRAPH,
    OPTION_PIN,
    OPTION_DEVICES,
    OPTION_COUNT
};
extern const char *const launch_options[OPTION_COUNT];

struct indexed_name {
    const char *name;
    /* The name's string values in all variants. Any variant may compare the name with them. */
    string_list words;
    /* The name's possible values, if it is used as a type, or as a placement or another mode. */
    string_list types, modes;
    bool is_buffer_count; /* NAME.count, of a buffer that some variant has */
    bool is_declared;     /* as a param or a define */
    bool is_taken;        /* by that, by a buffer or by a variant */
    bool is_set;          /* it is one of the `launch_options`, and some variant sets it */
};

struct name_index {
    struct arena *arena;
    LIST(struct indexed_name) names;
    struct hash_index positions;
    string_list variants;
    bool has_steps;             /* or a graph, in any variant */
    bool traces[BACKEND_COUNT]; /* in some variant, a Python function starts the device's work */
};

static inline const char *buffer_count_name(struct arena *arena, const char *buffer) {
    return arena_format(arena, "%s.count", buffer);
}

/* Release the index even if this fails. */
bool name_index_init(struct name_index *name_index, struct arena *arena,
                     const struct experiment *experiment, struct error *error);
void name_index_release(struct name_index *name_index);

struct indexed_name name_index_find(const struct name_index *name_index,
                                    const char *name); /* or zeroed */
/* The option's key, or launch.KEY if the user has given that name to something else. */
NEVER_NULL const char *name_index_option(const struct name_index *name_index,
                                         enum launch_option option);
/* How to read the values that a declaration of that kind gives to the name. */
struct scalar_rules name_index_rules(const struct name_index *name_index, const char *name,
                                     enum symbol_kind kind);
