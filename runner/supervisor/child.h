/* A worker process that answers requests, and that may die or hang doing so.
 *
 * If a signal from outside spoils a request, the request is tried again in a new process. If that
 * keeps happening to a job, the job is assumed to signal itself. Any other request then gets the
 * status `pending`, which blames the machine. */
#pragma once

#include "job/protocol.h"
#include "supervisor/interpreter.h"

struct child {
    struct process process;
    int channel, lifeline;
    struct heartbeat *heartbeat;
    bool is_busy;
    bool is_spent; /* it takes no more requests */
    bool is_reaped;
    struct text received;
    int64_t seen_ns; /* when its deadline was last looked at */
    bool was_paused; /* two checks of the deadline were far apart during the request */

    /* What a new process needs, to take over from one that was killed or stopped. */
    struct process_setup command;
    struct interpreter *interpreter; /* that hosts it, or NULL */
    struct serializer opening, request;
    size_t device_count;    /* that `opening` asks for */
    enum request_kind kind; /* of the request */
    bool is_untried_job;    /* a job that has not yet run to its end */
    double allowed_s;
    unsigned attempts;
    bool is_reopening;
    struct text output; /* what it printed during the request, or the start and end of that */

    /* The reply to the last request. A death or a missed deadline is a reply too. */
    struct arena arena;
    struct reply reply;
};

typedef LIST(struct child *) child_list;

/* A worker's command is any that ends up in ksweep_worker_serve. The default is this executable. */
struct process_setup child_default_command(void);
/* Puts a tool's words before a command, and adds to its environment. Either list may be empty. */
struct process_setup child_command_with(struct process_setup command, string_list tool,
                                        string_list environment, struct arena *arena);

/* The command's strings must outlive the child. With an interpreter, only its environment is used.
 */
struct child *child_new(struct process_setup command, struct interpreter *interpreter,
                        struct error *error);
void child_send(struct child *child, const struct request *request);

/* Waits until one of the busy children has replied, and returns it. NULL after `seconds`, or when
 * a signal arrives. Entries may be NULL. */
struct child *children_poll(struct child *const *children, size_t count, double seconds);

/* Tells the child to exit, which on a GPU takes a while. child_free waits for that. */
void child_dismiss(struct child *child);
/* Dismisses the child, and adds to `output` what it prints until it ends, for up to `seconds`. */
void child_finish(struct child *child, double seconds);
void child_free(struct child *child); /* may be NULL */
