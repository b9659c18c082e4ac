/* Other programs. None goes through a shell, and each dies with the process that started it. */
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
    /* Become descriptors 3, 4 and so on. */
    const int *descriptors;
    size_t descriptor_count;
    /* Leads a process group, so that it can be killed with its children and Ctrl-C misses it. */
    bool own_group;
};

struct process {
    pid_t id;
    int output; /* its standard output and standard error */
};

bool process_start(struct process *process, const struct process_setup *setup, struct error *error);
/* Appends its output until it ends. True if its exit status is 0. */
bool process_finish(struct process *process, struct text *output);
/* Both of the above, with messages in English. If it cannot start, the reason is in `output`. */
bool process_run(string_list arguments, const char *folder, struct text *output);

/* Whether a status of waitpid tells of a signal that is sent, and not caused by a fault. */
bool process_was_killed(int status);
/* Rises when a program that process_finish waits for is killed, and when the system kills any for
 * want of memory, which may be a child of such a program. */
unsigned long process_kill_count(void);

/* Such as "signal SIGSEGV (Segmentation fault)" or "exit status 1", from a status of waitpid. */
NEVER_NULL const char *process_ending(struct arena *arena, int status);

/* As one word of a shell's, whatever it holds. */
const char *shell_word(struct arena *arena, const char *text);
const char *shell_words(struct arena *arena, string_list texts);
