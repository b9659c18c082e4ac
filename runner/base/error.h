/* Errors travel up as values and are printed once, at the top.
 *
 * A function that can fail returns false or NULL, and has then filled in its last parameter. */
#pragma once

#include <stdio.h>

#include "base/memory.h"

enum exit_status {
    EXIT_OK = 0,
    EXIT_CASE_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NOTHING_MEASURED = 3,
    EXIT_SIGNAL_BASE = 128,
};

/* A file, or the value of a flag, that errors can point into. */
struct origin {
    const char *name;
    const char *text;
    bool is_included; /* a file that an experiment includes */
};

/* Lines and columns count from 1. A zeroed location is nowhere. */
struct location {
    const struct origin *origin;
    unsigned line, column;
};

enum { MAX_ERRORS = 50 };

/* An error holds copies of its texts, so it outlives the file or node that it is about. */
struct error {
    char message[1024];
    char hint[512];
    char file[512];
    char excerpt[256];
    unsigned line, column, caret;
    bool blames_machine; /* such as a full disk: the same input may work later */

    /* Further errors that `struct errors` gathered, in file order. Copies share them. */
    const struct error_text *later;
    size_t later_count;
    bool is_cut_short; /* there were more than MAX_ERRORS */
};

PRINTF_LIKE(3) void error_record(struct error *error, struct location at, const char *format, ...);
PRINTF_LIKE(2) void error_record_errno(struct error *error, const char *format, ...);
PRINTF_LIKE(2) void error_record_hint(struct error *error, const char *format, ...);
void error_record_choices(struct error *error, const char *typed, string_list choices);

static inline bool error_false(void) {
    return false;
}

/* Each of these macros is false, so that a failing function can end in `return error_at(...)`. */
#define error_set(error, ...) error_at(error, (struct location){0}, __VA_ARGS__)
#define error_at(error, at, ...) (error_record(error, at, __VA_ARGS__), error_false())
/* Adds ": " and the text of errno. */
#define error_errno(error, ...) (error_record_errno(error, __VA_ARGS__), error_false())
/* Blames the machine, not the input, for an error that is already set. */
#define error_blame_machine(error) ((error)->blames_machine = true, error_false())
/* Adds advice to an error that is already set. */
#define error_hint(error, ...) (error_record_hint(error, __VA_ARGS__), error_false())
/* Adds advice that names the closest of `choices`, or else lists them. */
#define error_suggest(error, typed, choices)                                                       \
    (error_record_choices(error, typed, choices), error_false())

/* Gathers the errors of attempts that do not depend on each other, and gives them as one:
 *
 *     struct errors errors = {.error = error};
 *     EACH(item, list)
 *         errors_try(&errors, read_item(item, error));
 *     return errors_finish(&errors);
 *
 * They are kept in the order of the file, one for each place. */
struct errors {
    struct error *error; /* which the attempts fill in */
    struct error *found; /* NULL until an attempt fails */
};

/* Whether the attempt succeeded. The attempt is skipped once there are too many errors to show. */
#define errors_try(errors, attempt) errors_note(errors, !errors_are_full(errors) && (attempt))
bool errors_are_full(const struct errors *errors);
bool errors_note(struct errors *errors, bool is_ok);
/* Whether all attempts succeeded. This must be called, since it frees `found`. */
bool errors_finish(struct errors *errors);
/* Frees the `later` of every error so far. Only a process that reads endless inputs needs this. */
void errors_release_all(void);

/* The exit status of a command: `status`, unless bad input was really the machine's fault. */
enum exit_status error_exit_status(const struct error *error, enum exit_status status);
void error_print(const struct error *error, FILE *stream);
