/* Runs other programs, and quotes words for shell scripts. No program is started through a shell,
 * and each dies with the process that started it. */
#pragma once

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

/* The path of a program on $PATH, or NULL. A name with a slash is only checked. */
const char *process_find(struct arena *arena, const char *name);

struct process_setup {
    string_list arguments;
    const char *program;     /* NULL for the first argument */
    const char *folder;      /* to run in; NULL for the caller's */
    string_list environment; /* NAME=VALUE, added to the caller's */
    /* These become the child's descriptors 3, 4 and so on. */
    const int *descriptors;
    size_t descriptor_count;
    /* The child leads a process group: it can be killed with its children, and misses Ctrl-C. */
    bool own_group;
    unsigned time_limit_s; /* after which SIGALRM ends the child; 0 for none */
};

struct process {
    pid_t id;
    int output; /* its standard output and standard error */
};

bool process_start(struct process *process, const struct process_setup *setup, struct error *error);
/* Appends the process's output until it ends. True if its exit status is 0. */
bool process_finish(struct process *process, struct text *output);
/* Starts and finishes a program, with its messages in English. If the program cannot start,
 * `output` gets the reason. */
bool process_run(string_list arguments, const char *folder, struct text *output);

/* Whether a status from waitpid shows a signal that was sent, rather than caused by a fault. */
bool process_was_killed(int status);
/* A count that rises when a program that process_finish waits for is killed. It also rises when the
 * system kills any process for lack of memory, since that may be a child of such a program. */
unsigned long process_kill_count(void);

/* Such as "signal SIGSEGV (Segmentation fault)" or "exit status 1", from a status of waitpid. */
NEVER_NULL const char *process_ending(struct arena *arena, int status);

/* Quotes the text, if needed, so that a shell reads it as one word. */
const char *shell_word(struct arena *arena, const char *text);
const char *shell_words(struct arena *arena, string_list texts);
