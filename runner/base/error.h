/* Errors travel up as values and are printed once, at the top.
 *
 * A function that can fail returns false or NULL, and has then filled in its last parameter. */
#pragma once

#include <stdio.h>

#include "base/memory.h"

enum exit_status {
    EXIT_ALL_WELL = 0,
    EXIT_CASE_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_NOTHING_MEASURED = 3,
    EXIT_SIGNAL_BASE = 128,
};

/* A file, or the value of a flag, that errors can point into. */
struct origin {
    const char *name;
    const char *text;
};

/* Lines and columns count from 1. A zeroed location is nowhere. */
struct location {
    const struct origin *origin;
    unsigned line, column;
};

/* Self-contained, so it outlives whatever it was about. */
struct error {
    char message[1024];
    char hint[512];
    char file[512];
    char excerpt[256];
    unsigned line, column, caret;
};

PRINTF_LIKE(3) void error_record(struct error *error, struct location at, const char *format, ...);
PRINTF_LIKE(2) void error_record_errno(struct error *error, const char *format, ...);
PRINTF_LIKE(2) void error_record_hint(struct error *error, const char *format, ...);
void error_record_choices(struct error *error, const char *typed, string_list choices);

static inline bool error_false(void) {
    return false;
}

/* Each of these is false, so that a failing function can end in `return error_at(...)`. */
#define error_set(error, ...) error_at(error, (struct location){0}, __VA_ARGS__)
#define error_at(error, at, ...) (error_record(error, at, __VA_ARGS__), error_false())
/* Adds ": " and the text of errno. */
#define error_errno(error, ...) (error_record_errno(error, __VA_ARGS__), error_false())
/* Adds advice to an error that is already set. */
#define error_hint(error, ...) (error_record_hint(error, __VA_ARGS__), error_false())
/* Advice that names the closest of `choices`, or else lists them. */
#define error_suggest(error, typed, choices)                                                       \
    (error_record_choices(error, typed, choices), error_false())

void error_print(const struct error *error, FILE *stream);
