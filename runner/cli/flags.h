/* A command declares its flags once, for parsing, for --help and for hints. */
#pragma once

#include "experiment/yaml/node.h"

/* A table ends with a NULL name. */
struct flag {
    const char *name;  /* with its dashes */
    const char *value; /* such as "DIR"; NULL for a switch */
    const char *help;
    bool repeats;
};

struct invocation {
    struct arena arena;
    string_list words; /* the whole command line */
    string_list operands;
    string_list flag_names, flag_values;
};

struct cli_command {
    const char *name;
    const char *operands; /* for the usage line */
    size_t min_operands, max_operands;
    const char *summary;
    const struct flag *flags;
    /* The exit status. If it sets `error`, that is printed. */
    int (*run)(struct invocation *invocation, struct error *error);
};

/* Parses what follows the command's name, and runs it or prints its help. */
int command_run(const struct cli_command *command, string_list words, struct error *error);

/* The value of a flag, "" for a switch, or NULL if it was not given. */
const char *invocation_flag(const struct invocation *invocation, const char *name);
string_list invocation_flags(struct invocation *invocation, const char *name);
/* A flag's value as a YAML scalar would be, so that errors can point into it. NULL likewise. */
const struct node *invocation_node(struct invocation *invocation, const char *name);
const struct node *flag_node(struct arena *arena, const char *name, const char *value);
