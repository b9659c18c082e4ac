/* The command line. Each command declares its flags once, for parsing, --help, the man page and
 * completion. */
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
    /* Returns the exit status. The caller prints `error`, if that is set. */
    int (*run)(struct invocation *invocation, struct error *error);
};

/* Parses what follows the command's name, and runs it or prints its help. */
int command_run(const struct cli_command *command, string_list words, struct error *error);

/* The value of a flag, "" for a switch, or NULL if it was not given. */
const char *invocation_flag(const struct invocation *invocation, const char *name);
string_list invocation_flags(struct invocation *invocation, const char *name);
/* The value as a YAML scalar, so that errors can point into it; or NULL. */
const struct node *invocation_node(struct invocation *invocation, const char *name);

/* Each command has a file of its own. */
extern const struct cli_command init_command, run_command, plan_command, resume_command,
    report_command, compare_command, best_command, replay_command, submit_command, merge_command,
    devices_command, schema_command, manual_command, completion_command;
extern const struct cli_command *const commands[]; /* in the order of --help, and then NULL */
